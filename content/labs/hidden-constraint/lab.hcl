order   = 5
minutes = 45
needs   = ["git"]

provider "hashicorp/random" { versions = ["3.8.0", "3.8.1", "3.9.0"] }

starter = [
  copy("starter"),
  run("chmod +x release.sh"),

  # The module's first release. Its repository is bare, so that grep finds nothing in it.
  run("git init -q --bare -b main remote/bucket.git"),
  run("cd remote/work && git init -q -b main && git add -A && git commit -q -m 'First release' && git tag v1.0.0"),
  run("git -C remote/work push -q --tags ../bucket.git main"),

  # A year ago. A pin, removed afterwards, stands for the time when 3.8.0 was the newest provider.
  run("for root in dev prod; do tofu -chdir=$root init; tofu -chdir=$root apply -auto-approve; done"),
  edit("dev/versions.tf", "3.8.0", ">= 3.1.0"),
  edit("prod/versions.tf", "3.8.0", ">= 3.1.0"),
  edit("dev/.terraform.lock.hcl", ">= 3.0.0, 3.8.0", ">= 3.0.0, >= 3.1.0"),
  edit("prod/.terraform.lock.hcl", ">= 3.0.0, 3.8.0", ">= 3.0.0, >= 3.1.0"),
  remove("dev/.terraform"),
  remove("prod/.terraform"),

  # The releases since then. release.sh publishes the one on the branch `next`.
  edit("remote/work/modules/suffix/versions.tf", "3.0.0", "3.6.0"),
  run("cd remote/work && echo '- Tidy up' >> CHANGELOG.md && git commit -q -am 'Tidy up' && git tag v1.1.0"),
  edit("remote/work/modules/suffix/versions.tf", "3.6.0", "3.8.1"),
  run("cd remote/work && echo '- Small improvements' >> CHANGELOG.md && git commit -q -am 'Small improvements' && git tag v1.2.0"),
  run("cd remote/work && echo '- Update the changelog' >> CHANGELOG.md && git commit -q -am 'Update the changelog' && git tag v1.3.0"),
  edit("remote/work/modules/suffix/versions.tf", "3.8.1", "4.0.0"),
  run("cd remote/work && git checkout -q -b next && echo '- Next major release' >> CHANGELOG.md && git commit -q -am 'Next major release'"),
  run("git -C remote/work push -q --tags ../bucket.git main next"),
  remove("remote/work"),
]

root "prod" { dir = "prod" }
root "dev" { dir = "dev" }
root "probe" { dir = "probe" }
file "prod_lock" { path = "prod/.terraform.lock.hcl" }
file "dev_lock" { path = "dev/.terraform.lock.hcl" }
repository "bucket" { dir = "remote/bucket.git" }
saved "error" { path = "notes/error.txt" }
answers "origin" { path = "notes/origin.txt" }
file "held" { path = "notes/held.txt" }
answers "operators" { path = "notes/operators.txt" }
saved "again" { path = "notes/again.txt" }

locals {
  random = "hashicorp/random"
  roots  = { dev = root.dev, prod = root.prod }

  refs = {
    for name, each in local.roots :
    name => try(endswith(trimsuffix(each.modules["bucket"].url, ".git"), "remote/bucket") ? coalesce(each.modules["bucket"].ref, "HEAD") : "", "")
  }
  # The release that a root asks for, by tag or by commit; "" for anything else.
  release = {
    for name, ref in local.refs : name => join("", [
      for tag in ["v1.0.0", "v1.1.0", "v1.2.0", "v1.3.0", "v2.0.0"] : tag
      if contains([tag, "tags/${tag}", "refs/tags/${tag}"], ref) || length(ref) >= 4 && startswith(try(repository.bucket.tags[tag], ""), lower(ref))
    ])
  }
  own       = { for name, each in local.roots : name => try(each.requirements[local.random].own, "") }
  locked    = { for name, each in local.roots : name => try(each.lock.providers[local.random].version, "") }
  has_3_9_0 = { for name, each in local.roots : name => try(contains(each.installed[local.random], "3.9.0"), false) }

  # A version typed into dev's lock file keeps the checksum of 3.8.0, which prod still has.
  dev_retyped = (
    local.locked.dev != "3.8.0" && local.locked.prod == "3.8.0" && !local.has_3_9_0.prod
    && anytrue([for hash in regexall("h1:[^\"]+", file.dev_lock.text) : strcontains(file.prod_lock.text, hash)])
  )

  held_noted = says(file.held.text, ">= 3.6.0")
  # The last step moves prod on, which must not undo the third.
  moved_on = contains(["v1.2.0", "v1.3.0"], local.release.prod)
  # Once v2.0.0 is out, a slip is most likely the last step's, and the way to mend it is forwards.
  v2_is_out = has(repository.bucket.tags, "v2.0.0")
  prod_late = local.v2_is_out && local.held_noted && local.release.prod != "v1.0.0"
  dev_stuck = local.v2_is_out && (local.refs.dev == "main" || local.release.dev == "v2.0.0")

  # The roots that still have each part of the last step to do.
  unpinned = [for name, release in local.release : name if release != "v1.3.0"]
  unbounded = [
    for name, own in local.own : name
    if !admits(own, "3.9.0") || !admits(own, "3.9.1") || anytrue([for version in ["3.0.0", "3.8.0", "4.0.0", "99.0.0"] : admits(own, version)])
  ]
  unfetched = [for name, each in local.roots : name if !try(each.modules["bucket"].installed, false)]
  behind    = [for name, version in local.locked : name if version != "3.9.0" || !local.has_3_9_0[name]]
}

# Slips that the engine would stop at. They are shown in place of advice to run a command.
# Versions that do not fit are this lab's subject, and have texts of their own.
locals {
  error_codes = ["syntax", "constraint-invalid", "core-version", "module-invalid"]
  errors = {
    for name, each in local.roots : name => [for found in each.errors : found if contains(local.error_codes, found.code)]
  }
  any_errors = concat(local.errors.dev, local.errors.prod)
}

step "meet-the-error" {
  panel    = "versions"
  dir      = "prod"
  solution = [refused("tofu -chdir=prod init > notes/error.txt 2>&1"), run("cat notes/error.txt")]

  check "saved" {
    condition = length(saved.error.errors) > 0
    at        = saved.error
    mistake "upgraded" {
      when   = local.locked.prod == "3.9.0"
      at     = root.prod.lock.providers[local.random]
      replay = [run("tofu -chdir=prod init -upgrade > notes/error.txt 2>&1")]
    }
    mistake "no-stderr" {
      when   = says(saved.error.text, "Reusing previous version") && !says(saved.error.text, "successfully initialized")
      replay = [refused("tofu -chdir=prod init > notes/error.txt")]
    }
  }

  check "mismatch" {
    condition = says(saved.error.errors, "does not match configured version constraint", ">= 3.8.1")
    at        = saved.error
  }
}

step "find-the-origin" {
  panel = "versions"
  dir   = "prod"
  solution = [
    run("grep -r 3.8.1 prod/.terraform/modules --include='*.tf'"),
    run("git -C remote/bucket.git log --oneline --decorate -S 3.8.1 main"),
    write("notes/origin.txt", "constraint=>= 3.8.1\nmodule=module.bucket.module.suffix\nsince=v1.2.0\n"),
  ]

  check "constraint" {
    answers = answers.origin
    expect  = { constraint = [">= 3.8.1", ">= v3.8.1"] }
  }

  check "module" {
    answers = answers.origin
    expect  = { module = ["module.bucket.module.suffix", "bucket.suffix"] }
    mistake "outer-module" {
      when   = answered(answers.origin, "module", "module.bucket") || answered(answers.origin, "module", "bucket")
      replay = [solution(), edit("notes/origin.txt", ".module.suffix", "")]
    }
    mistake "short-address" {
      when   = answered(answers.origin, "module", "module.suffix") || answered(answers.origin, "module", "suffix")
      replay = [solution(), edit("notes/origin.txt", "module.bucket.", "")]
    }
  }

  check "since" {
    answers = answers.origin
    expect  = { since = ["v1.2.0", "1.2.0"] }
    mistake "newest-tag" {
      when   = answered(answers.origin, "since", "v1.3.0") || answered(answers.origin, "since", "1.3.0")
      replay = [solution(), edit("notes/origin.txt", "v1.2.0", "v1.3.0")]
    }
  }
}

step "hold-the-module" {
  panel = "versions"
  dir   = "prod"
  solution = [
    edit("prod/main.tf", "ref=main", "ref=v1.1.0"),
    run("tofu -chdir=prod init"),
    run("tofu -chdir=prod providers > notes/held.txt"),
    run("cat notes/held.txt"),
  ]

  check "pinned" {
    condition = local.release.prod != "" && !has(root.prod.modules["bucket"].arguments, "version")
    at        = [root.prod.modules["bucket"], "prod/main.tf"]
    mistake "version-argument" {
      when   = has(root.prod.modules["bucket"].arguments, "version")
      replay = [edit("prod/main.tf", "  name ", "  version = \"1.1.0\"\n  name "), refused("tofu -chdir=prod init")]
    }
    mistake "edited-download" {
      when = local.refs.prod == "main" && admits(root.prod.requirements[local.random].combined, "3.8.0")
      replay = [
        edit("prod/.terraform/modules/bucket/modules/suffix/versions.tf", "3.8.1", "3.6.0"),
        run("tofu -chdir=prod init"),
      ]
    }
    mistake "last-step" {
      when   = local.prod_late
      replay = [solution(), run("./release.sh"), edit("prod/main.tf", "ref=v1.1.0", "ref=1.3.0")]
    }
  }

  check "newest-that-fits" {
    condition = local.release.prod == "v1.1.0" || local.moved_on && local.held_noted
    at        = [root.prod.modules["bucket"], "prod/main.tf"]
    mistake "last-step" {
      when   = local.prod_late
      replay = [solution(), run("./release.sh"), edit("prod/main.tf", "ref=v1.1.0", "ref=v2.0.0")]
    }
    mistake "too-old" {
      when   = local.release.prod == "v1.0.0"
      replay = [edit("prod/main.tf", "ref=main", "ref=v1.0.0")]
    }
    mistake "too-new" {
      when   = local.release.prod != ""
      replay = [edit("prod/main.tf", "ref=main", "ref=v1.2.0"), refused("tofu -chdir=prod init")]
    }
  }

  check "lock-unmoved" {
    condition = local.moved_on || local.locked.prod == "3.8.0"
    at        = [root.prod.lock.providers[local.random], root.prod.lock]
    mistake "upgraded" {
      when   = local.locked.prod == "3.9.0"
      replay = [solution(), run("tofu -chdir=prod init -upgrade")]
    }
  }

  check "noted" {
    condition = local.held_noted
    at        = file.held
    mistake "refused" {
      when   = length(local.errors.prod) > 0
      at     = local.errors.prod[0]
      replay = [write("prod/extra.tf", "terraform {\n  required_version = \"=> 1.6\"\n}\n")]
    }
  }
}

step "move-the-provider" {
  panel    = "versions"
  dir      = "dev"
  solution = [run("tofu -chdir=dev init -upgrade")]

  # The sixth step leaves dev unable to init, so nothing here reads its modules.
  check "locked" {
    condition = local.locked.dev == "3.9.0"
    at        = [root.dev.lock.providers[local.random], root.dev.lock]
    mistake "after-the-release" {
      when   = local.dev_stuck
      at     = root.dev.modules["bucket"]
      replay = [run("./release.sh")]
    }
    mistake "refused" {
      when   = length(local.errors.dev) > 0
      at     = local.errors.dev[0]
      replay = [write("dev/extra.tf", "terraform {\n  required_version = \"=> 1.6\"\n}\n")]
    }
    mistake "retyped" {
      when   = local.dev_retyped
      replay = [edit("dev/.terraform.lock.hcl", "\"3.8.0\"", "\"3.8.1\""), refused("tofu -chdir=dev init")]
    }
  }

  check "installed" {
    condition = local.has_3_9_0.dev && !local.dev_retyped
    at        = [root.dev.lock.providers[local.random], root.dev.lock]
    mistake "after-the-release" {
      when   = local.dev_stuck && !local.dev_retyped
      at     = root.dev.modules["bucket"]
      replay = [solution(), run("./release.sh"), remove("dev/.terraform")]
    }
    mistake "refused" {
      when   = length(local.errors.dev) > 0
      at     = local.errors.dev[0]
      replay = [write("dev/extra.tf", "terraform {\n  required_version = \"=> 1.6\"\n}\n")]
    }
    mistake "retyped" {
      when   = local.locked.dev == "3.9.0" && local.dev_retyped
      replay = [edit("dev/.terraform.lock.hcl", "\"3.8.0\"", "\"3.9.0\""), refused("tofu -chdir=dev init")]
    }
  }
}

step "operators" {
  panel = "versions"
  dir   = "dev"
  solution = [
    copy("probe"),
    run("tofu -chdir=probe init -upgrade"),
    edit("probe/main.tf", "~> 3.8.0", "~> 3.8"),
    run("tofu -chdir=probe init -upgrade"),
    copy("operators"),
  ]

  check "equality" {
    answers = answers.operators
    expect  = { "= 3.8.0" = ["3.8.0", "v3.8.0"], "!= 3.9.0" = ["3.8.1", "v3.8.1"] }
    mistake "reused-lock" {
      when = (
        answered(answers.operators, "!= 3.9.0", "3.8.0")
        && root.probe.lock.providers[local.random].version == "3.8.0"
        && admits(root.probe.requirements[local.random].own, "3.8.1")
      )
      replay = [
        copy("probe"), edit("probe/main.tf", "~> 3.8.0", "= 3.8.0"), run("tofu -chdir=probe init"),
        edit("probe/main.tf", "= 3.8.0", "!= 3.9.0"), run("tofu -chdir=probe init"),
        edit("notes/operators.txt", "!= 3.9.0 : ?", "!= 3.9.0 : 3.8.0"),
      ]
    }
    mistake "lowest" {
      when   = answered(answers.operators, "!= 3.9.0", "3.8.0")
      replay = [solution(), edit("notes/operators.txt", "!= 3.9.0 : 3.8.1", "!= 3.9.0 : 3.8.0")]
    }
  }

  check "comparisons" {
    answers = answers.operators
    expect = {
      "> 3.9.0"  = "none"
      ">= 3.8.0" = ["3.9.0", "v3.9.0"]
      "< 3.8.1"  = ["3.8.0", "v3.8.0"]
      "<= 3.8.1" = ["3.8.1", "v3.8.1"]
    }
    mistake "lowest" {
      when   = answered(answers.operators, ">= 3.8.0", "3.8.0") || answered(answers.operators, "<= 3.8.1", "3.8.0")
      replay = [solution(), edit("notes/operators.txt", ">= 3.8.0 : 3.9.0", ">= 3.8.0 : 3.8.0")]
    }
  }

  check "tildes" {
    answers = answers.operators
    expect  = { "~> 3.8" = ["3.9.0", "v3.9.0"], "~> 3.8.0" = ["3.8.1", "v3.8.1"] }
    mistake "alike" {
      when = anytrue([
        for version in ["3.8.0", "3.8.1", "3.9.0"] :
        answered(answers.operators, "~> 3.8", version) && answered(answers.operators, "~> 3.8.0", version)
      ])
      replay = [solution(), edit("notes/operators.txt", "~> 3.8 : 3.9.0", "~> 3.8 : 3.8.1")]
    }
  }
}

step "it-happens-again" {
  panel = "versions"
  dir   = "dev"
  solution = [
    run("./release.sh"),
    refused("tofu -chdir=dev init -upgrade > notes/again.txt 2>&1"),
    run("cat notes/again.txt"),
    run("tofu -chdir=prod init"),
  ]

  check "released" {
    condition = has(repository.bucket.tags, "v2.0.0")
    at        = "release.sh"
  }

  check "saved" {
    condition = length(saved.again.errors) > 0
    at        = saved.again
    mistake "plain-init" {
      when   = says(saved.again.text, "Reusing previous version", "successfully initialized")
      replay = [run("./release.sh"), run("tofu -chdir=dev init > notes/again.txt 2>&1")]
    }
    mistake "no-stderr" {
      when   = says(saved.again.text, "versions matching", ">= 4.0.0")
      replay = [run("./release.sh"), refused("tofu -chdir=dev init -upgrade > notes/again.txt")]
    }
  }

  check "no-release" {
    condition = says(saved.again.errors, "no available releases match", ">= 4.0.0")
    at        = saved.again
    mistake "plain-init" {
      when   = says(saved.again.errors, "does not match configured version constraint", ">= 4.0.0")
      replay = [solution(), refused("tofu -chdir=dev init > notes/again.txt 2>&1")]
    }
  }
}

step "one-policy" {
  panel = "versions"
  dir   = "prod"
  solution = [
    edit("dev/main.tf", "ref=main", "ref=v1.3.0"),
    edit("prod/main.tf", "ref=v1.1.0", "ref=v1.3.0"),
    edit("dev/versions.tf", ">= 3.1.0", "~> 3.9"),
    edit("prod/versions.tf", ">= 3.1.0", "~> 3.9"),
    run("tofu -chdir=dev init -upgrade"),
    run("tofu -chdir=prod init -upgrade"),
  ]

  check "pinned" {
    condition = length(local.unpinned) == 0
    at        = [local.roots[local.unpinned[0]].modules["bucket"], "prod/main.tf"]
    mistake "major-release" {
      when   = local.release[local.unpinned[0]] == "v2.0.0"
      replay = [edit("dev/main.tf", "ref=main", "ref=v2.0.0")]
    }
    mistake "no-v" {
      when   = has(repository.bucket.tags, "v${local.refs[local.unpinned[0]]}")
      replay = [edit("dev/main.tf", "ref=main", "ref=1.3.0")]
    }
    mistake "one-root" {
      when   = length(local.unpinned) == 1
      replay = [edit("dev/main.tf", "ref=main", "ref=v1.3.0")]
    }
  }

  check "bounded" {
    condition = length(local.unbounded) == 0
    at        = [local.roots[local.unbounded[0]].required_providers["random"], "prod/versions.tf"]
    mistake "exact-pin" {
      when   = is_pin(local.own[local.unbounded[0]])
      replay = [solution(), edit("dev/versions.tf", "~> 3.9", "3.9.0")]
    }
    mistake "no-upper-bound" {
      when   = admits(local.own[local.unbounded[0]], "99.0.0")
      replay = [solution(), edit("prod/versions.tf", "~> 3.9", ">= 3.9.0")]
    }
    mistake "high-ceiling" {
      when   = admits(local.own[local.unbounded[0]], "4.0.0")
      replay = [edit("dev/versions.tf", ">= 3.1.0", ">= 3.9.0, <= 4.0.0")]
    }
    mistake "low-floor" {
      when   = admits(local.own[local.unbounded[0]], "3.8.0")
      replay = [solution(), edit("dev/versions.tf", "~> 3.9", "~> 3.8")]
    }
  }

  check "same" {
    condition = same_constraint(local.own.dev, local.own.prod)
    at        = [root.prod.required_providers["random"], "prod/versions.tf"]
  }

  check "fetched" {
    condition = length(local.unfetched) == 0
    at        = [local.roots[local.unfetched[0]].modules["bucket"], "prod/main.tf"]
    mistake "refused" {
      when   = length(local.any_errors) > 0
      at     = local.any_errors[0]
      replay = [edit("prod/main.tf", "ref=v1.1.0", "ref=v1.3.0"), edit("prod/versions.tf", ">= 3.1.0", ">= 3.9.0 < 4.0.0")]
    }
  }

  check "upgraded" {
    condition = length(local.behind) == 0
    at        = [local.roots[local.behind[0]].lock.providers[local.random], local.roots[local.behind[0]].lock]
    mistake "refused" {
      when   = length(local.any_errors) > 0
      at     = local.any_errors[0]
      replay = [edit("prod/main.tf", "ref=v1.1.0", "ref=v1.3.0"), edit("prod/versions.tf", ">= 3.1.0", ">= 3.9.0 < 4.0.0")]
    }
    mistake "no-upgrade" {
      when = local.release.prod == "v1.3.0" && local.locked.prod == "3.8.0"
      at   = root.prod.lock.providers[local.random]
      replay = [
        edit("prod/main.tf", "ref=v1.1.0", "ref=v1.3.0"), edit("prod/versions.tf", ">= 3.1.0", "~> 3.9"),
        refused("tofu -chdir=prod init"),
      ]
    }
  }
}
