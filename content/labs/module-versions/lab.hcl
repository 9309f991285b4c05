order   = 2
minutes = 60
needs   = ["git"]

provider "hashicorp/local" { versions = ["2.9.0"] }

root "dev" { dir = "dev" }
root "prod" { dir = "prod" }
root "web" { dir = "modules/web" }

# A value that no step uses shows whether the variable reaches the module, by whatever route.
root "dev_given_7" {
  dir    = "dev"
  inputs = { replicas = 7 }
}
root "prod_given_7" {
  dir    = "prod"
  inputs = { replicas = 7 }
}

# A release is judged by what its tag holds, never by the working tree.
repository "web" { dir = "modules/web" }
root "v1" {
  dir    = "modules/web"
  ref    = "v1.0.0"
  inputs = { env = "prod", replicas = 3 }
}
root "v2" {
  dir    = "modules/web"
  ref    = "v2.0.0"
  inputs = { env = "dev", replicas = 1 }
}

# The clones that init made. They stay where they were when a tag is moved.
repository "dev_clone" { dir = "dev/.terraform/modules/web" }
repository "prod_clone" { dir = "prod/.terraform/modules/web" }
root "dev_clone" {
  dir    = "dev/.terraform/modules/web"
  ref    = "HEAD"
  inputs = { env = "dev", replicas = 1 }
}

file "dev_conf" { path = "dev/out/app.conf" }
file "a_auto" { path = "dev/a.auto.tfvars" }
file "b_auto" { path = "dev/b.auto.tfvars" }
file "ops" { path = "dev/ops.tfvars" }
answers "precedence" { path = "precedence.txt" }
saved "invalid" { path = "invalid.txt" }

plan "dev" { dir = "dev" }
plan "prod" { dir = "prod" }
plan "dev_0" {
  dir    = "dev"
  inputs = { replicas = 0 }
}
plan "dev_11" {
  dir    = "dev"
  inputs = { replicas = 11 }
}
plan "prod_0" {
  dir    = "prod"
  inputs = { replicas = 0 }
}

locals {
  addresses = ["local_file.config", "local_file.banner"]
  tags      = repository.web.tags
  refusal   = "Invalid value for variable"

  # Only the end of the address counts, so that a workspace still passes after it is copied.
  module_url = "^file://.*/modules/web(/[.]git)?$"

  web_is_whole = (
    root.web.variables["env"].type == "string" && root.web.variables["replicas"].type == "number" &&
    has(root.web.resources, "local_file.config") && has(root.web.resources, "local_file.banner") &&
    has(root.web.outputs, "config_path")
  )
  v1_is_whole = (
    root.v1.variables["env"].type == "string" && root.v1.variables["replicas"].type == "number" &&
    has(root.v1.resources, "local_file.config") && has(root.v1.resources, "local_file.banner") &&
    has(root.v1.outputs, "config_path")
  )
  uses_path_module = anytrue([
    for address in local.addresses : contains(root.web.resources[address].references.filename, "path.module")
  ])

  v2_config   = root.v2.resources["local_file.config"]
  v2_replicas = root.v2.variables["replicas"]

  v1_content       = root.v1.resources["local_file.config"].arguments.content
  v1_has_owner     = known(local.v1_content) && says(local.v1_content, "owner")
  v2_content_known = known(local.v2_config.arguments.content)
  v2_rule_unknown  = local.v2_replicas.validations > 0 && !known(local.v2_misjudges)

  # Content that comes from a template file, or from a further input that dev passes, is left to dev's state to prove.
  v2_has_owner = !local.v2_content_known ? true : (
    reverse(lines(local.v2_config.arguments.content))[0] == "owner=platform" ? true : (
      length(setsubtract(local.v2_config.references.content, ["var.env", "var.replicas"])) > 0 &&
      length(setsubtract(keys(local.dev_call.arguments), ["env", "replicas"])) > 0
    )
  )
  v2_released = has(local.tags, "v2.0.0") && local.tags["v2.0.0"] != lookup(local.tags, "v1.0.0", "") && local.v2_has_owner
  v2_misjudges = [
    for number in [10, 1, 11, 0, 2, 3, 4, 5, 6, 7, 8, 9, 12, 100, -1] : number
    if accepts(local.v2_replicas, number) != (number >= 1 && number <= 10)
  ]

  # Step 5's line, even where it has run into the line before.
  owner_line = "/(?i)[ ,;]*owner.*/"

  dev_replicas = root.dev.variables["replicas"]
  leftovers    = [for candidate in [file.a_auto, file.b_auto, file.ops] : candidate.file if candidate.exists]
}

# Each environment's two files, at the root or under module.web, and its call of the module.
locals {
  dev_state   = root.dev.state.resources
  dev_moved   = has(local.dev_state, "module.web.local_file.config")
  dev_config  = local.dev_state[local.dev_moved ? "module.web.local_file.config" : "local_file.config"]
  dev_banner  = local.dev_state[has(local.dev_state, "module.web.local_file.banner") ? "module.web.local_file.banner" : "local_file.banner"]
  dev_in_out  = local.dev_config.path == "dev/out/app.conf" && local.dev_banner.path == "dev/out/banner.txt"
  dev_lines   = lines(local.dev_config.attributes.content)
  dev_basics  = local.dev_moved ? lines(replace(local.dev_config.attributes.content, local.owner_line, "")) : local.dev_lines
  dev_owned   = reverse(local.dev_lines)[0] == "owner=platform"
  dev_call    = root.dev.modules["web"]
  dev_ref     = local.dev_call.ref == null ? "" : trimprefix(trimprefix(local.dev_call.ref, "refs/"), "tags/")
  dev_fetches = local.dev_call.kind != "local" && length(regexall(local.module_url, local.dev_call.url)) > 0
  dev_by_git  = local.dev_call.kind == "git" && local.dev_fetches
  dev_unmoved = [
    for address in local.addresses : address
    if !anytrue([for move in root.dev.moved : move.from == address && move.to == "module.web.${address}"])
  ]
}

locals {
  prod_state   = root.prod.state.resources
  prod_moved   = has(local.prod_state, "module.web.local_file.config")
  prod_config  = local.prod_state[local.prod_moved ? "module.web.local_file.config" : "local_file.config"]
  prod_banner  = local.prod_state[has(local.prod_state, "module.web.local_file.banner") ? "module.web.local_file.banner" : "local_file.banner"]
  prod_in_out  = local.prod_config.path == "prod/out/app.conf" && local.prod_banner.path == "prod/out/banner.txt"
  prod_lines   = lines(local.prod_config.attributes.content)
  prod_basics  = local.prod_moved ? lines(replace(local.prod_config.attributes.content, local.owner_line, "")) : local.prod_lines
  prod_call    = root.prod.modules["web"]
  prod_ref     = local.prod_call.ref == null ? "" : trimprefix(trimprefix(local.prod_call.ref, "refs/"), "tags/")
  prod_fetches = local.prod_call.kind != "local" && length(regexall(local.module_url, local.prod_call.url)) > 0
  prod_by_git  = local.prod_call.kind == "git" && local.prod_fetches
  prod_unmoved = [
    for address in local.addresses : address
    if !anytrue([for move in root.prod.moved : move.from == address && move.to == "module.web.${address}"])
  ]
}

locals {
  any_errors = concat(root.dev.errors, root.prod.errors)

  # Resource blocks that are still in a root. A module that is not installed leaves the answer false, not unknown.
  dev_has_blocks  = anytrue([for address in local.addresses : has(root.dev.resources, address) if known(has(root.dev.resources, address))])
  prod_has_blocks = anytrue([for address in local.addresses : has(root.prod.resources, address) if known(has(root.prod.resources, address))])

  # Git sources that are yet to be installed, and lead somewhere other than this workspace's module.
  astray = [
    for call in [local.dev_call, local.prod_call] : call
    if call.kind == "git" && !call.installed && !contains(["modules/web", "modules/web/.git"], call.dir == null ? "" : call.dir)
  ]
}

# Reads state only: the next two steps take the resource blocks out of the roots.
step "two-copies" {
  panel = "providers"
  dir   = "dev"
  solution = [
    copy("copies"),
    run("tofu -chdir=dev init"),
    run("tofu -chdir=dev apply -auto-approve"),
    run("tofu -chdir=prod init"),
    run("tofu -chdir=prod apply -auto-approve"),
  ]

  check "dev-applied" {
    condition = local.dev_in_out
    at        = [root.dev.resources["local_file.config"], "dev/main.tf"]

    mistake "refused" {
      when   = length(root.dev.errors) > 0
      at     = root.dev.errors[0]
      replay = [copy("copies"), write("dev/extra.tf", "resource \"local_file\" \"extra\" {\n  provider = local.typo\n}\n")]
    }
    mistake "not-applied" {
      when   = root.dev.exists && !root.dev.state.exists
      replay = [copy("copies")]
    }
    mistake "elsewhere" {
      when   = !local.dev_in_out
      replay = [solution(), edit("dev/main.tf", "/out/", "/"), run("tofu -chdir=dev apply -auto-approve")]
    }
  }

  check "dev-content" {
    condition = (
      length(local.dev_basics) == 3 && contains(local.dev_basics, "name=api") && contains(local.dev_basics, "env=dev") &&
      anytrue([for line in local.dev_basics : length(regexall(local.dev_moved ? "^replicas=-?[0-9.]+$" : "^replicas=1$", line)) > 0]) &&
      lines(local.dev_banner.attributes.content) == ["api (dev)"]
    )
    at = [root.dev.resources["local_file.config"], "dev/main.tf"]

    mistake "owner-in-banner" {
      when = local.dev_moved && strcontains(local.dev_banner.attributes.content, "owner")
      at   = [root.web.resources["local_file.banner"], "modules/web/main.tf"]
      replay = [
        solution(),
        copy("module-v1"),
        copy("dev-call"),
        edit("modules/web/main.tf", ")\\n", ")\\nowner=platform\\n"),
        run("tofu -chdir=dev init && tofu -chdir=dev apply -auto-approve"),
      ]
    }
  }

  check "prod-applied" {
    condition = local.prod_in_out
    at        = [root.prod.resources["local_file.config"], "prod/main.tf"]

    mistake "refused" {
      when   = length(root.prod.errors) > 0
      at     = root.prod.errors[0]
      replay = [copy("copies"), write("prod/extra.tf", "resource \"local_file\" \"extra\" {\n  provider = local.typo\n}\n")]
    }
    mistake "not-applied" {
      when   = root.prod.exists && !root.prod.state.exists
      replay = [copy("copies")]
    }
  }

  check "prod-content" {
    condition = (
      length(local.prod_basics) == 3 &&
      alltrue([for line in ["name=api", "env=prod", "replicas=3"] : contains(local.prod_basics, line)]) &&
      lines(local.prod_banner.attributes.content) == ["api (prod)"]
    )
    at = [root.prod.resources["local_file.config"], "prod/main.tf"]

    mistake "values-of-dev" {
      when = (
        contains(local.prod_lines, "env=dev") || contains(local.prod_lines, "replicas=1") ||
        lines(local.prod_banner.attributes.content) == ["api (dev)"]
      )
      replay = [solution(), edit("prod/main.tf", "replicas=3", "replicas=1"), run("tofu -chdir=prod apply -auto-approve")]
    }
  }

  check "files-match" {
    condition = alltrue([local.dev_config.on_disk, local.dev_banner.on_disk, local.prod_config.on_disk, local.prod_banner.on_disk])

    mistake "dev-by-hand" {
      when   = !local.dev_config.on_disk || !local.dev_banner.on_disk
      at     = "dev/main.tf"
      replay = [solution(), remove("dev/out/banner.txt")]
    }
    mistake "prod-by-hand" {
      when   = !local.prod_config.on_disk || !local.prod_banner.on_disk
      at     = "prod/main.tf"
      replay = [solution(), edit("prod/out/app.conf", "replicas=3", "replicas=5")]
    }
  }
}

# State cannot tell a move from a recreation, so the moved blocks are the evidence.
step "move-dev" {
  panel = "providers"
  dir   = "dev"
  solution = [
    copy("module-v1"),
    copy("dev-call"),
    run("tofu -chdir=dev init"),
    run("tofu -chdir=dev plan"),
    run("tofu -chdir=dev apply -auto-approve"),
  ]

  check "module" {
    # While the next release is half typed, the first one stands in for it.
    condition = local.web_is_whole || has(root.web.findings, "syntax") && local.v1_is_whole
    at        = "modules/web/main.tf"

    mistake "input-types" {
      when   = root.web.variables["env"].type != "string" || root.web.variables["replicas"].type != "number"
      at     = root.web.variables["replicas"]
      replay = [copy("module-v1"), edit("modules/web/main.tf", "type = number", "type = string")]
    }
    mistake "no-output" {
      when   = has(root.web.resources, "local_file.config") && !has(root.web.outputs, "config_path")
      replay = [copy("module-v1"), edit("modules/web/main.tf", "config_path", "path")]
    }
  }

  check "call" {
    condition = (
      (local.dev_call.kind == "local" && local.dev_call.dir == "modules/web" || local.dev_fetches) &&
      local.dev_call.arguments.env == "dev" &&
      tostring(root.dev_given_7.modules["web"].arguments.replicas) == "7" &&
      tostring(root.dev.variables["replicas"].default) == "1"
    )
    at = [local.dev_call, "dev/main.tf"]

    mistake "fixed-number" {
      when   = length(local.dev_call.references.replicas) == 0
      replay = [solution(), edit("dev/main.tf", "var.replicas", "1")]
    }
  }

  check "moved-blocks" {
    condition = length(local.dev_unmoved) == 0
    at        = [local.dev_call, "dev/main.tf"]

    mistake "one-missing" {
      when = length(local.dev_unmoved) == 1
      replay = [
        copy("module-v1"), copy("dev-call"),
        edit("dev/main.tf", "moved {\n  from = local_file.banner\n  to   = module.web.local_file.banner\n}\n", ""),
      ]
    }
  }

  check "state-moved" {
    condition = (
      alltrue([for address in local.addresses : has(local.dev_state, "module.web.${address}") && !has(local.dev_state, address)]) &&
      local.dev_in_out && !local.dev_has_blocks
    )
    at = [local.dev_call, "dev/main.tf"]

    mistake "path-module" {
      when   = local.uses_path_module
      at     = root.web.resources["local_file.config"]
      replay = [copy("module-v1"), copy("dev-call"), edit("modules/web/main.tf", "path.root", "path.module")]
    }
    mistake "old-blocks" {
      when   = local.dev_has_blocks && has(root.dev.modules, "web")
      at     = [root.dev.resources["local_file.config"], root.dev.resources["local_file.banner"]]
      replay = [copy("module-v1"), copy("dev-call"), write("dev/old.tf", "resource \"local_file\" \"config\" {}\n")]
    }
    mistake "refused" {
      when   = length(root.dev.errors) > 0
      at     = root.dev.errors[0]
      replay = [copy("module-v1"), copy("dev-call"), edit("dev/main.tf", "  env ", "  environment ")]
    }
    mistake "not-initialised" {
      when   = !local.dev_moved && !local.dev_call.installed
      replay = [copy("module-v1"), copy("dev-call")]
    }
    mistake "not-applied" {
      when   = !local.dev_moved && local.dev_call.installed
      replay = [copy("module-v1"), copy("dev-call"), run("tofu -chdir=dev init")]
    }
  }
}

step "move-prod" {
  panel = "variables"
  dir   = "prod"
  solution = [
    copy("prod-call"),
    run("tofu -chdir=prod init"),
    run("tofu -chdir=prod plan"),
    run("tofu -chdir=prod apply -auto-approve"),
  ]

  check "call" {
    condition = (
      (local.prod_call.kind == "local" && local.prod_call.dir == "modules/web" || local.prod_fetches) &&
      local.prod_call.arguments.env == "prod" &&
      tostring(root.prod_given_7.modules["web"].arguments.replicas) == "7" &&
      tostring(root.prod.variables["replicas"].default) == "3"
    )
    at = [local.prod_call, "prod/main.tf"]

    mistake "values-of-dev" {
      when   = local.prod_call.arguments.env == "dev" || tostring(root.prod.variables["replicas"].default) == "1"
      replay = [copy("prod-call"), edit("prod/main.tf", "\"prod\"", "\"dev\"")]
    }
    mistake "fixed-number" {
      when   = length(local.prod_call.references.replicas) == 0
      replay = [copy("prod-call"), edit("prod/main.tf", "var.replicas", "3")]
    }
  }

  check "moved-blocks" {
    condition = length(local.prod_unmoved) == 0
    at        = [local.prod_call, "prod/main.tf"]

    mistake "one-missing" {
      when = length(local.prod_unmoved) == 1
      replay = [
        copy("prod-call"),
        edit("prod/main.tf", "moved {\n  from = local_file.banner\n  to   = module.web.local_file.banner\n}\n", ""),
      ]
    }
  }

  check "state-moved" {
    condition = (
      alltrue([for address in local.addresses : has(local.prod_state, "module.web.${address}") && !has(local.prod_state, address)]) &&
      local.prod_in_out && !local.prod_has_blocks
    )
    at = [local.prod_call, "prod/main.tf"]

    mistake "path-module" {
      when   = local.uses_path_module
      at     = root.web.resources["local_file.config"]
      replay = [copy("prod-call"), edit("modules/web/main.tf", "path.root", "path.module")]
    }
    mistake "old-blocks" {
      when   = local.prod_has_blocks && has(root.prod.modules, "web")
      at     = [root.prod.resources["local_file.config"], root.prod.resources["local_file.banner"]]
      replay = [copy("prod-call"), write("prod/old.tf", "resource \"local_file\" \"config\" {}\n")]
    }
    mistake "refused" {
      when   = length(root.prod.errors) > 0
      at     = root.prod.errors[0]
      replay = [copy("prod-call"), edit("prod/main.tf", "  env ", "  environment ")]
    }
    mistake "not-initialised" {
      when   = !local.prod_moved && !local.prod_call.installed
      replay = [copy("prod-call")]
    }
    mistake "not-applied" {
      when   = !local.prod_moved && local.prod_call.installed
      replay = [copy("prod-call"), run("tofu -chdir=prod init")]
    }
  }
}

# Once dev names v2.0.0, its download and its plan belong to the next step.
step "pin-v1" {
  panel = "versions"
  dir   = "dev"
  solution = [
    run("git -C modules/web init"),
    run("git -C modules/web add ."),
    run("git -C modules/web commit -m 'Add the web module'"),
    run("git -C modules/web tag v1.0.0"),
    edit("dev/main.tf", "../modules/web", "git::{{ workspace_url }}/modules/web?ref=v1.0.0"),
    edit("prod/main.tf", "../modules/web", "git::{{ workspace_url }}/modules/web?ref=v1.0.0"),
    run("tofu -chdir=dev init -upgrade"),
    run("tofu -chdir=prod init -upgrade"),
    run("tofu -chdir=dev plan"),
    run("tofu -chdir=prod plan"),
  ]

  check "tagged" {
    condition = has(local.tags, "v1.0.0") && local.v1_is_whole

    mistake "no-commit" {
      when   = repository.web.exists && repository.web.head == null
      replay = [run("git -C modules/web init")]
    }
    mistake "no-tag" {
      when   = repository.web.exists && !has(local.tags, "v1.0.0")
      replay = [solution(), run("git -C modules/web tag -d v1.0.0")]
    }
    mistake "tag-lacks-module" {
      when = has(local.tags, "v1.0.0")
      replay = [
        run("git -C modules/web init"),
        run("git -C modules/web commit --allow-empty -m Start"),
        run("git -C modules/web tag v1.0.0"),
      ]
    }
  }

  check "pinned" {
    condition = local.dev_by_git && contains(["v1.0.0", "v2.0.0"], local.dev_ref) && local.prod_by_git && local.prod_ref == "v1.0.0"
    at        = [local.dev_by_git && contains(["v1.0.0", "v2.0.0"], local.dev_ref) ? local.prod_call : local.dev_call, "dev/main.tf"]

    mistake "no-git-prefix" {
      when   = local.dev_call.kind == "remote" || local.prod_call.kind == "remote"
      replay = [solution(), edit("dev/main.tf", "git::", "")]
    }
    mistake "follows-a-branch" {
      when = (
        local.dev_by_git && contains(concat(["", "HEAD"], keys(repository.web.branches)), local.dev_ref) ||
        local.prod_by_git && contains(concat(["", "HEAD"], keys(repository.web.branches)), local.prod_ref)
      )
      replay = [solution(), edit("prod/main.tf", "ref=v1.0.0", "ref=main")]
    }
    mistake "prod-on-v2" {
      when   = local.prod_ref == "v2.0.0"
      replay = [solution(), edit("prod/main.tf", "ref=v1.0.0", "ref=v2.0.0")]
    }
    mistake "no-such-tag" {
      when   = local.dev_by_git && !has(local.tags, local.dev_ref) || local.prod_by_git && !has(local.tags, local.prod_ref)
      replay = [solution(), edit("dev/main.tf", "ref=v1.0.0", "ref=1.0.0")]
    }
  }

  check "installed" {
    condition = local.prod_by_git && local.prod_call.installed && local.dev_by_git && (local.dev_call.installed || local.dev_ref == "v2.0.0")
    at        = [local.prod_call.installed ? local.dev_call : local.prod_call, "dev/main.tf"]

    mistake "refused" {
      when   = length(local.any_errors) > 0
      at     = local.any_errors[0]
      replay = [write("dev/extra.tf", "terraform {\n  required_version = \"=> 1.6\"\n}\n")]
    }
    mistake "wrong-path" {
      when   = length(local.astray) > 0
      at     = local.astray[0]
      replay = [solution(), edit("dev/main.tf", "/modules/web?", "/dev/modules/web?")]
    }
    mistake "not-initialised" {
      when = local.dev_by_git && local.prod_by_git
      replay = [
        edit("dev/main.tf", "../modules/web", "git::{{ workspace_url }}/modules/web?ref=v1.0.0"),
        edit("prod/main.tf", "../modules/web", "git::{{ workspace_url }}/modules/web?ref=v1.0.0"),
      ]
    }
  }

  check "dev-clean" {
    condition = local.dev_ref == "v2.0.0" || plan.dev.clean
    at        = plan.dev
  }

  check "prod-clean" {
    condition = plan.prod.clean
    at        = plan.prod
  }
}

step "release-v2" {
  panel = "variables"
  dir   = "dev"
  solution = [
    copy("module-v2"),
    run("git -C modules/web commit -am 'Add an owner and limit replicas'"),
    run("git -C modules/web tag v2.0.0"),
    edit("dev/main.tf", "ref=v1.0.0", "ref=v2.0.0"),
    run("tofu -chdir=dev init -upgrade"),
    run("tofu -chdir=dev apply -auto-approve"),
    run("tofu -chdir=prod plan"),
  ]

  check "released" {
    # A release that does not parse has unknown content too, and the next check says where.
    condition = local.v2_released
    at        = [root.web.resources["local_file.config"], "modules/web/main.tf"]

    mistake "tagged-before-commit" {
      when   = local.tags["v2.0.0"] == local.tags["v1.0.0"] && local.v2_replicas.validations == 0
      replay = [copy("module-v2"), run("git -C modules/web tag v2.0.0")]
    }
    mistake "v1-moved" {
      when   = local.tags["v2.0.0"] == local.tags["v1.0.0"]
      replay = [solution(), run("git -C modules/web tag -f v1.0.0")]
    }
    mistake "owner-in-banner" {
      when = strcontains(root.v2.resources["local_file.banner"].arguments.content, "owner")
      at   = root.web.resources["local_file.banner"]
      replay = [
        edit("modules/web/main.tf", ")\\n", ")\\nowner=platform\\n"),
        run("git -C modules/web commit -am 'Release' && git -C modules/web tag v2.0.0"),
      ]
    }
    mistake "same-line" {
      when = endswith(trimspace(local.v2_config.arguments.content), "owner=platform")
      replay = [
        copy("module-v2"),
        edit("modules/web/main.tf", "\\nowner", "owner"),
        run("git -C modules/web commit -am 'Release' && git -C modules/web tag v2.0.0"),
      ]
    }
    mistake "no-owner" {
      when = has(local.tags, "v2.0.0")
      replay = [
        solution(),
        edit("modules/web/main.tf", "owner=platform\\n", ""),
        run("git -C modules/web commit -am 'Drop the owner' && git -C modules/web tag -f v2.0.0"),
      ]
    }
  }

  check "range" {
    # A rule that cannot be worked out may well be mistyped, unless dev has been applied with it.
    condition = (local.v2_rule_unknown ? local.dev_owned : true) && length(local.v2_misjudges) == 0
    at        = [root.web.variables["replicas"], "modules/web/main.tf"]

    mistake "refused" {
      when = has(root.v2.findings, "syntax")
      at   = root.web.findings["syntax"]
      replay = [
        copy("module-v2"),
        edit("modules/web/main.tf", "error_message", "# error_message"),
        run("git -C modules/web commit -am 'Release' && git -C modules/web tag v2.0.0"),
      ]
    }
    mistake "rule-in-dev" {
      when = local.v2_replicas.validations == 0 && root.web.variables["replicas"].validations == 0 && local.dev_replicas.validations > 0
      replay = [
        edit("dev/main.tf", "default = 1\n", "default = 1\n  validation {\n    condition     = var.replicas > 0\n    error_message = \"Too few.\"\n  }\n"),
        run("git -C modules/web tag v2.0.0"),
      ]
    }
    mistake "no-rule" {
      when   = local.v2_replicas.validations == 0
      replay = [copy("module-v2"), run("git -C modules/web tag v2.0.0")]
    }
    mistake "unknown-name" {
      when = local.v2_rule_unknown
      replay = [
        copy("module-v2"),
        edit("modules/web/main.tf", "var.replicas >=", "var.replica >="),
        run("git -C modules/web commit -am 'Release' && git -C modules/web tag v2.0.0"),
      ]
    }
    mistake "too-strict" {
      when = !accepts(local.v2_replicas, local.v2_misjudges[0])
      replay = [
        copy("module-v2"),
        edit("modules/web/main.tf", "<= 10", "< 10"),
        run("git -C modules/web commit -am 'Limit replicas' && git -C modules/web tag v2.0.0"),
      ]
    }
    mistake "too-loose" {
      when = accepts(local.v2_replicas, local.v2_misjudges[0])
      replay = [
        copy("module-v2"),
        edit("modules/web/main.tf", "<= 10", "<= 11"),
        run("git -C modules/web commit -am 'Limit replicas' && git -C modules/web tag v2.0.0"),
      ]
    }
  }

  check "dev-upgraded" {
    # A clone from before the tag was moved will do if it has the same limits.
    condition = local.dev_by_git && local.dev_ref == "v2.0.0" && local.dev_call.installed && (
      !repository.dev_clone.exists || repository.dev_clone.head == local.tags["v2.0.0"] ||
      alltrue([for number in [0, 1, 10, 11] : accepts(root.dev_clone.variables["replicas"], number) == (number >= 1 && number <= 10)])
    )
    at = [local.dev_call, "dev/main.tf"]

    mistake "not-initialised" {
      when   = local.dev_ref == "v2.0.0" && !local.dev_call.installed
      replay = [edit("dev/main.tf", "ref=v1.0.0", "ref=v2.0.0")]
    }
    mistake "old-download" {
      when = local.dev_ref == "v2.0.0" && repository.dev_clone.head != local.tags["v2.0.0"]
      replay = [
        run("git -C modules/web tag v2.0.0"),
        edit("dev/main.tf", "ref=v1.0.0", "ref=v2.0.0"),
        run("tofu -chdir=dev init -upgrade"),
        copy("module-v2"),
        run("git -C modules/web commit -am 'Limit replicas' && git -C modules/web tag -f v2.0.0"),
      ]
    }
  }

  check "dev-applied" {
    condition = local.dev_owned && local.dev_config.on_disk
    at        = [local.dev_call, "dev/main.tf"]

    mistake "by-hand" {
      when   = strcontains(file.dev_conf.text, "owner=platform") && !local.dev_config.on_disk
      replay = [edit("dev/out/app.conf", "replicas=1\n", "replicas=1\nowner=platform\n")]
    }
    mistake "release-first" {
      when   = has(local.tags, "v2.0.0") && !(local.v2_released && local.v2_replicas.validations > 0 && !local.v2_rule_unknown) && !local.dev_owned
      replay = [run("git -C modules/web tag v2.0.0")]
    }
    mistake "refused" {
      when   = length(root.dev.errors) > 0
      at     = root.dev.errors[0]
      replay = [edit("dev/main.tf", "  env ", "  environment ")]
    }
  }

  check "prod-held" {
    condition = (
      local.prod_by_git && local.prod_ref == "v1.0.0" &&
      !anytrue([for line in local.prod_lines : strcontains(lower(line), "owner")]) &&
      has(local.tags, "v1.0.0") && (repository.prod_clone.head == local.tags["v1.0.0"] || !local.v1_has_owner)
    )
    at = [local.prod_call, "prod/main.tf"]

    mistake "upgraded-too" {
      when   = local.prod_ref == "v2.0.0"
      replay = [solution(), edit("prod/main.tf", "ref=v1.0.0", "ref=v2.0.0")]
    }
    mistake "v1-moved" {
      when   = local.v1_has_owner
      replay = [copy("module-v2"), run("git -C modules/web commit -am 'Add an owner' && git -C modules/web tag -f v1.0.0")]
    }
  }

  check "prod-clean" {
    condition = plan.prod.clean
    at        = plan.prod
  }
}

step "precedence" {
  panel = "variables"
  dir   = "dev"
  solution = [
    run("echo env_only=$(echo var.replicas | TF_VAR_replicas=9 tofu -chdir=dev console | tail -n 1) | tee precedence.txt"),
    write("dev/terraform.tfvars", "replicas = 2\n"),
    run("echo with_tfvars=$(echo var.replicas | TF_VAR_replicas=9 tofu -chdir=dev console | tail -n 1) | tee -a precedence.txt"),
    write("dev/a.auto.tfvars", "replicas = 3\n"),
    write("dev/b.auto.tfvars", "replicas = 4\n"),
    run("echo with_auto=$(echo var.replicas | TF_VAR_replicas=9 tofu -chdir=dev console | tail -n 1) | tee -a precedence.txt"),
    write("dev/ops.tfvars", "replicas = 6\n"),
    run("echo with_var_file=$(echo var.replicas | TF_VAR_replicas=9 tofu -chdir=dev console -var-file=ops.tfvars | tail -n 1) | tee -a precedence.txt"),
    run("echo with_var=$(echo var.replicas | TF_VAR_replicas=9 tofu -chdir=dev console -var-file=ops.tfvars -var replicas=5 | tail -n 1) | tee -a precedence.txt"),
    run("echo var_then_file=$(echo var.replicas | TF_VAR_replicas=9 tofu -chdir=dev console -var replicas=5 -var-file=ops.tfvars | tail -n 1) | tee -a precedence.txt"),
    run("rm dev/a.auto.tfvars dev/b.auto.tfvars dev/ops.tfvars"),
    run("tofu -chdir=dev apply -auto-approve"),
  ]

  check "answers" {
    answers = answers.precedence
    expect  = { env_only = 9, with_tfvars = 2, with_auto = 4, with_var_file = 6, with_var = 5, var_then_file = 6 }

    mistake "no-environment" {
      when   = answered(answers.precedence, "env_only", 1)
      replay = [solution(), edit("precedence.txt", "env_only=9", "env_only=1")]
    }
    mistake "environment-beats-files" {
      when   = anytrue([for name in ["with_tfvars", "with_auto", "with_var_file"] : answered(answers.precedence, name, 9)])
      replay = [solution(), edit("precedence.txt", "with_tfvars=2", "with_tfvars=9")]
    }
    mistake "var-always-wins" {
      when   = answered(answers.precedence, "var_then_file", 5)
      replay = [solution(), edit("precedence.txt", "var_then_file=6", "var_then_file=5")]
    }
  }

  check "tfvars-kept" {
    condition = anytrue([for name, value in local.dev_replicas.given : tostring(value) == "2" if trimsuffix(name, ".json") == "terraform.tfvars"])
    at        = "dev/terraform.tfvars"
  }

  check "tidied" {
    condition = length(local.leftovers) == 0

    mistake "leftover" {
      when   = length(local.leftovers) > 0
      at     = local.leftovers[0]
      replay = [solution(), write("dev/b.auto.tfvars", "replicas = 4\n")]
    }
  }

  check "applied" {
    condition = contains(local.dev_lines, "replicas=2") && local.dev_config.on_disk && tostring(local.dev_replicas.value) == "2"
    at        = [local.dev_replicas, "dev/main.tf"]

    mistake "overridden" {
      when   = strcontains(local.dev_replicas.winner, ".auto.tfvars") && tostring(local.dev_replicas.value) != "2"
      replay = [solution(), write("dev/b.auto.tfvars", "replicas = 4\n")]
    }
    mistake "refused" {
      when   = length(root.dev.errors) > 0
      at     = root.dev.errors[0]
      replay = [write("dev/terraform.tfvars", "replicas = two\n")]
    }
    mistake "not-applied" {
      when   = tostring(local.dev_replicas.value) == "2" && !contains(local.dev_lines, "replicas=2")
      replay = [write("dev/terraform.tfvars", "replicas = 2\n")]
    }
  }
}

step "bad-value" {
  panel = "variables"
  dir   = "dev"
  solution = [
    refused("tofu -chdir=dev plan -var replicas=0 > invalid.txt 2>&1"),
    run("cat invalid.txt"),
  ]

  check "saved" {
    condition = (
      says(saved.invalid.errors, local.refusal, "var.replicas is 0", "validation rule") ||
      says(saved.invalid.errors, local.refusal, "var.replicas is \"0\"", "validation rule")
    )
    at = saved.invalid

    mistake "no-stderr" {
      when   = length(saved.invalid.errors) == 0 && says(saved.invalid.text, "Planning failed")
      replay = [refused("tofu -chdir=dev plan -var replicas=0 > invalid.txt")]
    }
    mistake "ran-in-prod" {
      when   = length(saved.invalid.errors) == 0 && says(saved.invalid.text, "Plan:")
      replay = [run("tofu -chdir=prod plan -var replicas=0 > invalid.txt 2>&1")]
    }
    mistake "not-a-number" {
      when   = says(saved.invalid.errors, "Invalid value for input variable")
      replay = [refused("tofu -chdir=dev plan -var replicas=O > invalid.txt 2>&1")]
    }
    mistake "misspelt-name" {
      when   = says(saved.invalid.errors, "Value for undeclared variable")
      replay = [refused("tofu -chdir=dev plan -var replica=0 > invalid.txt 2>&1")]
    }
    mistake "other-value" {
      when   = says(saved.invalid.errors, local.refusal)
      replay = [refused("tofu -chdir=dev plan -var replicas=11 > invalid.txt 2>&1")]
    }
  }

  check "dev-refuses" {
    # A rule on dev's own variable gives the same error, so the module must have one too.
    condition = (
      contains(plan.dev_0.errors, local.refusal) && contains(plan.dev_11.errors, local.refusal) &&
      local.v2_replicas.validations > 0
    )
    at = [root.web.variables["replicas"], "modules/web/main.tf"]
  }

  check "prod-accepts" {
    condition = length(plan.prod_0.errors) == 0 && has(root.prod.modules, "web")
    at        = [local.prod_call, "prod/main.tf"]
  }

  check "dev-clean" {
    condition = plan.dev.clean
    at        = plan.dev
  }

  check "prod-clean" {
    condition = plan.prod.clean
    at        = plan.prod
  }
}
