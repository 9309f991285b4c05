order   = 1
minutes = 45

# Steps 5 and 6 depend on this being the only release in the mirror.
provider "hashicorp/random" { versions = ["3.9.0"] }

root "main" { dir = "." }
root "site" { dir = "modules/site" }
root "too_new" { dir = "probe/too-new" }
root "minor" { dir = "probe/minor" }
root "patch" { dir = "probe/patch" }
root "core" { dir = "probe/core" }

plan "main" { dir = "." }

saved "missing" { path = "missing-provider.txt" }
saved "too_new" { path = "probe/too-new/init.txt" }
saved "core" { path = "probe/core/init.txt" }

answers "verdict" { path = "probe/verdict.tsv" }
answers "version" { path = "probe/core/version.txt" }
answers "report" { path = "report.tsv" }

locals {
  random   = root.main.required_providers["random"]
  locked   = root.main.lock.providers["hashicorp/random"]
  recorded = root.main.state.resources

  root_pet    = root.main.resources["random_pet.root"]
  aliased_pet = root.main.resources["random_pet.aliased"]

  # Step 1 was applied, and its resource has since left the configuration.
  root_replaced = has(local.recorded, "random_pet.root") && !has(root.main.resources, "random_pet.root")

  slots  = root.site.required_providers["random"].configuration_aliases
  call   = root.main.modules["site"]
  wiring = { "random.east" = "random", "random.west" = "random.seeded" }

  east = local.recorded["module.site.random_pet.east"]
  west = local.recorded["module.site.random_pet.west"]
  site_applied = (
    has(local.recorded, "module.site.random_pet.east") && has(local.recorded, "module.site.random_pet.west")
    && local.east.alias == null && local.west.alias == "seeded"
    && local.east.owner == "" && local.west.owner == ""
  )

  # Root outputs that expose the other slot's value instead of their own.
  crossed = [
    for own, other in { east = "west", west = "east" } : own
    if contains(root.main.outputs["site_${own}"].references, "module.site.${other}")
    && !contains(root.main.outputs["site_${own}"].references, "module.site.${own}")
  ]

  too_new = root.too_new.requirements["hashicorp/random"]
  minor   = root.minor.requirements["hashicorp/random"]
  patch   = root.patch.requirements["hashicorp/random"]

  # The version that the saved error names, wherever its lines were wrapped.
  core_error   = replace(join("", saved.core.errors), "/[^0-9A-Za-z.-]/", "")
  core_version = regex("doesnotsupport[A-Za-z]+version([0-9]+\\.[0-9]+\\.[0-9]+(?:-[0-9A-Za-z]+)?)", local.core_error)[0]

  # An init from before the constraint was written leaves no `constraints` line, and later ones do not add it.
  # The row may then say so, be left blank, or give the constraint in the code.
  no_constraints = local.locked.constraints == null
  lock_rows = {
    lock_version = [local.locked.version]
    lock_constraints = local.no_constraints ? [
      "none", "(none)", "-", "null", "n/a", "absent", "missing", "empty", "なし",
      root.main.requirements["hashicorp/random"].own, root.main.requirements["hashicorp/random"].combined,
    ] : [local.locked.constraints]
  }

  configurations = length([for name, block in root.main.providers : name if block.provider == "hashicorp/random"])

  # A resource with `count` may be counted once or once for each instance.
  aliased_instances = [for address, resource in local.recorded : address if resource.alias != null]
  aliased_resources = length(distinct([for address in local.aliased_instances : replace(address, "/\\[[^\\]]*\\]$/", "")]))
}

# Steps 1 to 3 read no plan, because the root may not load while a later step is under way.
step "pin" {
  panel    = "versions"
  dir      = "."
  solution = [copy("pin"), run("tofu init"), run("tofu apply -auto-approve"), run("cat .terraform.lock.hcl")]

  check "engine-version" {
    condition = anytrue([for bound in root.main.required_versions : same_constraint(bound.constraint, ">= 1.6.0")])
    at        = [root.main.required_versions[0], "main.tf"]

    mistake "overwritten" {
      when   = local.root_replaced
      replay = [solution(), copy("too-new"), run("mv probe/too-new/main.tf main.tf")]
    }
    mistake "other-constraint" {
      when   = length(root.main.required_versions) > 0
      replay = [copy("pin"), edit("main.tf", ">= 1.6.0", "1.6.0")]
    }
    mistake "left-out" {
      when   = has(root.main.required_providers, "random")
      replay = [copy("pin"), edit("main.tf", "  required_version = \">= 1.6.0\"\n", "")]
    }
  }

  check "provider-version" {
    condition = local.random.has_source && local.random.provider == "hashicorp/random" && same_constraint(local.random.version, "3.9.0")
    at        = [local.random, "main.tf"]

    mistake "looser" {
      when   = local.random.version != null && admits(local.random.version, "3.9.0") && !is_pin(local.random.version)
      replay = [copy("pin"), edit("main.tf", "\"3.9.0\"", "\"~> 3.9\"")]
    }
  }

  check "default-configuration" {
    condition = has(root.main.providers, "random")
    at        = [root.main.providers["random"], "main.tf"]

    mistake "given-an-alias" {
      when   = has(root.main.providers, "random.seeded") && !local.root_replaced
      at     = root.main.providers["random.seeded"]
      replay = [copy("pin"), edit("main.tf", "provider \"random\" {}", "provider \"random\" {\n  alias = \"seeded\"\n}")]
    }
    mistake "left-out" {
      when   = has(root.main.resources, "random_pet.root")
      replay = [copy("pin"), edit("main.tf", "provider \"random\" {}\n", "")]
    }
  }

  check "resource" {
    # 2 is also the provider's default length.
    condition = local.root_pet.uses == "random" && tonumber(lookup(local.root_pet.arguments, "length", 2)) == 2
    at        = [local.root_pet, "main.tf"]
  }

  check "locked" {
    condition = local.locked.version == "3.9.0"
    at        = [local.locked, root.main.lock]

    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("pin"), edit("main.tf", ">= 1.6.0", "=> 1.6.0")]
    }
  }

  check "applied" {
    condition = local.recorded["random_pet.root"].alias == null && local.recorded["random_pet.root"].attributes.length == 2
    at        = [local.root_pet, "main.tf"]

    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("pin"), edit("main.tf", ">= 1.6.0", "=> 1.6.0")]
    }
    mistake "init-only" {
      when   = root.main.lock.exists && !root.main.state.exists
      replay = [copy("pin"), run("tofu init")]
    }
  }
}

step "second-configuration" {
  panel    = "providers"
  dir      = "."
  solution = [copy("second"), run("tofu apply -auto-approve"), run("grep -o 'provider\\[[^,]*' terraform.tfstate")]

  check "alias" {
    condition = root.main.providers["random.seeded"].provider == "hashicorp/random"
    at        = [root.main.providers["random.seeded"], "aliased.tf"]

    mistake "no-alias" {
      when   = has(root.main.providers, "random") && says(root.main.findings["syntax"].text, "`random`", "alias")
      replay = [copy("second"), edit("aliased.tf", "  alias = \"seeded\"\n", "")]
    }
    mistake "other-alias" {
      when   = anytrue([for block in root.main.providers : block.alias != null])
      at     = [for block in root.main.providers : block if block.alias != null][0]
      replay = [copy("second"), edit("aliased.tf", "\"seeded\"", "\"seed\"")]
    }
  }

  check "resource" {
    condition = local.aliased_pet.uses == "random.seeded" && tonumber(local.aliased_pet.arguments.length) == 4
    at        = [local.aliased_pet, "aliased.tf"]

    mistake "plural" {
      when   = local.aliased_pet.uses == "random" && has(root.main.findings, "provider-meta-argument")
      at     = root.main.findings["provider-meta-argument"]
      replay = [copy("second"), edit("aliased.tf", "provider = random.seeded", "providers = { random = random.seeded }")]
    }
    mistake "no-provider-line" {
      when   = local.aliased_pet.uses == "random"
      replay = [copy("second"), edit("aliased.tf", "provider = random.seeded", "# provider = random.seeded")]
    }
    mistake "misspelt" {
      when   = local.aliased_pet.uses != "random.seeded"
      replay = [copy("second"), edit("aliased.tf", "random.seeded", "random.seded")]
    }
  }

  check "made-by-the-alias" {
    condition = local.recorded["random_pet.aliased"].alias == "seeded" && local.recorded["random_pet.aliased"].attributes.length == 4
    at        = [local.aliased_pet, "aliased.tf"]

    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("second"), run("cp main.tf copy.tf")]
    }
    mistake "applied-too-early" {
      when = local.aliased_pet.uses == "random.seeded" && local.recorded["random_pet.aliased"].alias == null
      replay = [
        copy("second"),
        edit("aliased.tf", "  provider = random.seeded\n", ""),
        run("tofu apply -auto-approve"),
        copy("second"),
      ]
    }
  }

  check "root-on-the-default" {
    condition = local.recorded["random_pet.root"].alias == null
    at        = [local.root_pet, "main.tf"]
  }
}

step "into-a-module" {
  panel    = "providers"
  dir      = "."
  solution = [copy("site"), run("tofu init"), run("tofu apply -auto-approve")]

  check "slots" {
    condition = root.site.required_providers["random"].provider == "hashicorp/random" && contains(local.slots, "random.east") && contains(local.slots, "random.west")
    at        = [root.site.required_providers["random"], "modules/site/main.tf"]

    mistake "not-declared" {
      when   = has(root.site.resources, "random_pet.east") && (!has(root.site.required_providers, "random") || length(local.slots) == 0)
      replay = [solution(), edit("modules/site/main.tf", "      configuration_aliases = [random.east, random.west]\n", "")]
    }
  }

  check "module-contents" {
    # A length that comes from a reference is left to the check of the state.
    condition = alltrue([
      for name, pet in { east = root.site.resources["random_pet.east"], west = root.site.resources["random_pet.west"] } :
      pet.uses == "random.${name}" && has(root.site.outputs, name)
      && (length(lookup(pet.references, "length", [])) > 0 || tonumber(lookup(pet.arguments, "length", 2)) == 2)
    ])
    at = [root.site.resources["random_pet.east"], "modules/site/main.tf"]

    mistake "other-slot" {
      when   = root.site.resources["random_pet.east"].uses != "random.east" || root.site.resources["random_pet.west"].uses != "random.west"
      replay = [copy("site"), edit("modules/site/main.tf", "provider = random.west", "provider = random.east")]
    }
    mistake "no-outputs" {
      when   = has(root.site.resources, "random_pet.east") && has(root.site.resources, "random_pet.west") && !(has(root.site.outputs, "east") && has(root.site.outputs, "west"))
      replay = [copy("site"), edit("modules/site/main.tf", "output \"west\"", "output \"site_west\"")]
    }
  }

  check "call" {
    # Step 4 takes an entry out, so once the state is right an entry may be absent. None may be wrong.
    condition = (
      local.call.dir == "modules/site"
      && alltrue([for slot, given in local.wiring : has(local.call.providers, slot) ? local.call.providers[slot] == given : local.site_applied])
      && alltrue([for slot, given in local.call.providers : has(local.wiring, slot) || ((slot == "random" || contains(local.slots, slot)) && has(root.main.providers, given))])
    )
    at = [local.call, "site.tf"]

    mistake "other-source" {
      when   = local.call.dir != "modules/site"
      replay = [copy("site"), edit("site.tf", "./modules/site", "modules/site")]
    }
    mistake "singular" {
      when   = length(local.call.providers) == 0 && has(root.main.findings, "provider-meta-argument")
      at     = root.main.findings["provider-meta-argument"]
      replay = [copy("site"), edit("site.tf", "providers = {", "provider = {")]
    }
    mistake "reversed" {
      when = anytrue([for given in local.call.providers : has(local.wiring, given)])
      replay = [
        copy("site"),
        edit("site.tf", "random.east = random", "random = random.east"),
        edit("site.tf", "random.west = random.seeded", "random.seeded = random.west"),
      ]
    }
    mistake "swapped" {
      when = local.call.providers["random.east"] == "random.seeded" && local.call.providers["random.west"] == "random"
      replay = [
        copy("site"),
        edit("site.tf", "random.west = random.seeded", "random.west = random"),
        edit("site.tf", "random.east = random", "random.east = random.seeded"),
      ]
    }
    mistake "misspelt" {
      when   = anytrue([for given in local.call.providers : given != "random" && !has(root.main.providers, given)])
      replay = [copy("site"), edit("site.tf", "random.seeded", "random.seded")]
    }
  }

  check "outputs" {
    condition = has(root.main.outputs, "site_east") && has(root.main.outputs, "site_west") && length(local.crossed) == 0
    at        = [local.call, "site.tf"]

    mistake "crossed" {
      when   = length(local.crossed) > 0
      at     = root.main.outputs["site_${local.crossed[0]}"]
      replay = [copy("site"), edit("site.tf", "module.site.west", "module.site.east")]
    }
  }

  check "applied" {
    condition = (
      local.site_applied && local.east.attributes.length == 2 && local.west.attributes.length == 2
      && contains(root.main.state.outputs, "site_east") && contains(root.main.state.outputs, "site_west")
    )
    at = [local.call, "site.tf"]

    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("site"), write("extra.tf", "resource \"random_pet\" \"extra\" {\n  provider = random.typo\n}\n")]
    }
    mistake "not-installed" {
      when   = !local.call.installed
      replay = [copy("site"), refused("tofu apply -auto-approve")]
    }
    mistake "old-wiring" {
      when = local.east.alias != null || local.west.alias != "seeded"
      replay = [
        solution(),
        edit("site.tf", "random.west = random.seeded", "random.west = random"),
        run("tofu apply -auto-approve"),
        copy("site"),
      ]
    }
  }
}

step "empty-slot" {
  panel = "providers"
  dir   = "."
  solution = [
    edit("site.tf", "    random.west = random.seeded\n", ""),
    refused("tofu init > missing-provider.txt 2>&1"),
    run("cat missing-provider.txt"),
    edit("site.tf", "    random.east = random\n", "    random.east = random\n    random.west = random.seeded\n"),
    run("tofu init"),
    run("tofu apply -auto-approve"),
  ]

  check "error-saved" {
    condition = says(saved.missing.errors, "Missing required provider configuration", "with the local name \"random.west\"")
    at        = saved.missing

    mistake "init-succeeded" {
      when   = length(saved.missing.errors) == 0 && says(saved.missing.text, "successfully initialized")
      replay = [run("tofu init > missing-provider.txt 2>&1")]
    }
    mistake "no-stderr" {
      when   = length(saved.missing.errors) == 0 && says(saved.missing.text, "Initializing")
      replay = [edit("site.tf", "    random.west = random.seeded\n", ""), refused("tofu init > missing-provider.txt")]
    }
    mistake "other-line" {
      when   = says(saved.missing.errors, "Missing required provider configuration", "with the local name \"random.east\"")
      replay = [edit("site.tf", "    random.east = random\n", ""), refused("tofu init > missing-provider.txt 2>&1")]
    }
    mistake "other-error" {
      when = length(saved.missing.errors) > 0
      replay = [
        edit("site.tf", "    random.east = random\n", "    random.east = random\n    random.west = random\n"),
        refused("tofu init > missing-provider.txt 2>&1"),
      ]
    }
  }

  check "map-whole" {
    condition = alltrue([for slot, given in local.wiring : local.call.providers[slot] == given])
    at        = [local.call, "site.tf"]

    mistake "not-restored" {
      when   = !has(local.call.providers, "random.west") && length(saved.missing.errors) > 0
      replay = [solution(), edit("site.tf", "    random.west = random.seeded\n", "")]
    }
  }

  check "plan-clean" {
    condition = plan.main.clean
    at        = plan.main
  }
}

step "too-new" {
  panel = "versions"
  dir   = "probe/too-new"
  solution = [
    copy("too-new"),
    refused("tofu -chdir=probe/too-new init > probe/too-new/init.txt 2>&1"),
    run("cat probe/too-new/init.txt"),
  ]

  check "constraint" {
    condition = same_constraint(local.too_new.own, ">= 4.0.0")
    at        = [local.too_new, "probe/too-new/main.tf"]

    mistake "in-the-root" {
      when   = same_constraint(local.random.version, ">= 4.0.0")
      at     = local.random
      replay = [copy("too-new"), run("mv probe/too-new/main.tf main.tf")]
    }
  }

  check "error-saved" {
    condition = says(saved.too_new.errors, "hashicorp/random", "no available releases match the given constraints >= 4.0.0")
    at        = saved.too_new

    mistake "no-stderr" {
      when   = length(saved.too_new.errors) == 0 && says(saved.too_new.text, "Finding") && !says(saved.too_new.text, "successfully initialized")
      replay = [copy("too-new"), refused("tofu -chdir=probe/too-new init > probe/too-new/init.txt")]
    }
    mistake "locked-earlier" {
      when = says(saved.too_new.errors, "does not match configured version constraint")
      replay = [
        copy("too-new"),
        run("cp .terraform.lock.hcl probe/too-new/"),
        refused("tofu -chdir=probe/too-new init > probe/too-new/init.txt 2>&1"),
      ]
    }
    mistake "other-error" {
      when = length(saved.too_new.errors) > 0
      replay = [
        copy("too-new"),
        edit("probe/too-new/main.tf", ">= 4.0.0", ">= 5.0.0"),
        refused("tofu -chdir=probe/too-new init > probe/too-new/init.txt 2>&1"),
        copy("too-new"),
      ]
    }
  }

  check "nothing-locked" {
    condition = root.too_new.exists && !root.too_new.lock.exists
    at        = "probe/too-new/main.tf"

    mistake "leftover" {
      when   = root.too_new.lock.exists
      at     = root.too_new.lock
      replay = [solution(), run("cp .terraform.lock.hcl probe/too-new/")]
    }
  }
}

step "two-tildes" {
  panel = "versions"
  dir   = "probe/minor"
  solution = [
    copy("tildes"),
    run("tofu -chdir=probe/minor init"),
    refused("tofu -chdir=probe/patch init"),
    write("probe/verdict.tsv", "minor\tok\t3.9.0\npatch\tfail\tnone\n"),
  ]

  check "minor-constraint" {
    condition = same_constraint(local.minor.own, "~> 3.8")
    at        = [local.minor, "probe/minor/main.tf"]

    mistake "in-the-root" {
      when   = same_constraint(local.random.version, "~> 3.8")
      at     = local.random
      replay = [copy("tildes"), run("mv probe/minor/main.tf main.tf")]
    }
  }

  check "patch-constraint" {
    condition = same_constraint(local.patch.own, "~> 3.8.0")
    at        = [local.patch, "probe/patch/main.tf"]

    mistake "in-the-root" {
      when   = same_constraint(local.random.version, "~> 3.8.0")
      at     = local.random
      replay = [copy("tildes"), run("mv probe/patch/main.tf main.tf")]
    }
  }

  # One check for both folders, so that its label does not give the verdicts away.
  check "tried" {
    condition = has(root.minor.lock.providers, "hashicorp/random") && !root.patch.lock.exists
    at        = "probe/minor/main.tf"

    mistake "leftover" {
      when   = root.patch.lock.exists
      at     = root.patch.lock
      replay = [solution(), run("cp probe/minor/.terraform.lock.hcl probe/patch/")]
    }
    mistake "answered-first" {
      when   = answers.verdict.exists
      replay = [copy("tildes"), write("probe/verdict.tsv", "minor\tok\t3.9.0\npatch\tfail\tnone\n")]
    }
  }

  check "verdict" {
    answers = answers.verdict
    expect  = { minor = "ok ${root.minor.lock.providers["hashicorp/random"].version}", patch = "fail none" }

    mistake "read-off-the-constraint" {
      when   = anytrue([for row in ["minor ok 3.8", "minor ok 3.8.0", "patch ok 3.8.0"] : listed(answers.verdict, row)])
      replay = [solution(), edit("probe/verdict.tsv", "3.9.0", "3.8.0")]
    }
    mistake "swapped" {
      when   = answered(answers.verdict, "minor", "fail none") && answered(answers.verdict, "patch", "ok 3.9.0")
      replay = [solution(), write("probe/verdict.tsv", "minor\tfail\tnone\npatch\tok\t3.9.0\n")]
    }
  }
}

step "core-version" {
  panel = "versions"
  dir   = "probe/core"
  solution = [
    copy("core"),
    refused("tofu -chdir=probe/core init > probe/core/init.txt 2>&1"),
    run("cat probe/core/init.txt"),
    run("tofu version | head -n 1 | cut -d v -f 2 > probe/core/version.txt"),
  ]

  check "constraint" {
    condition = anytrue([for bound in root.core.required_versions : same_constraint(bound.constraint, ">= 999.0.0")])
    at        = [root.core.required_versions[0], "probe/core/main.tf"]

    mistake "outside-the-block" {
      when   = says(root.core.findings["syntax"].text, "required_version")
      at     = root.core.findings["syntax"]
      replay = [write("probe/core/main.tf", "required_version = \">= 999.0.0\"\n")]
    }
    mistake "in-the-root" {
      when   = anytrue([for bound in root.main.required_versions : same_constraint(bound.constraint, ">= 999.0.0")])
      at     = root.main.required_versions[0]
      replay = [copy("core"), run("mv probe/core/main.tf main.tf")]
    }
  }

  check "error-saved" {
    condition = says(saved.core.errors, "Core version", "This configuration does not support")
    at        = saved.core

    mistake "unsupported-argument" {
      when = says(saved.core.errors, "Unsupported argument")
      replay = [
        write("probe/core/main.tf", "required_version = \">= 999.0.0\"\n"),
        refused("tofu -chdir=probe/core init > probe/core/init.txt 2>&1"),
        copy("core"),
      ]
    }
  }

  check "version" {
    answers = answers.version
    expect  = [local.core_version]

    mistake "provider-version" {
      when   = listed(answers.version, "3.9.0")
      replay = [solution(), write("probe/core/version.txt", "3.9.0\n")]
    }
    mistake "required-version" {
      when   = listed(answers.version, "999.0.0") || listed(answers.version, "1.6.0")
      replay = [solution(), write("probe/core/version.txt", "999.0.0\n")]
    }
    mistake "not-bare" {
      when   = says(answers.version.text, "v${local.core_version}") || listed(answers.version, "${local.core_version}.")
      replay = [solution(), run("tofu version > probe/core/version.txt")]
    }
  }
}

step "report" {
  panel = "providers"
  dir   = "."
  solution = [
    run("cat .terraform.lock.hcl"),
    run("grep -o 'provider\\[[^,]*' terraform.tfstate"),
    write("report.tsv", "lock_version\t3.9.0\nlock_constraints\t3.9.0\nprovider_configs\t2\naliased_resources\t2\n"),
  ]

  check "evidence" {
    condition = has(root.main.lock.providers, "hashicorp/random") && anytrue([for resource in local.recorded : resource.module == "module.site"])
    at        = [local.call, "site.tf"]
  }

  check "lock-rows" {
    answers = answers.report
    expect = {
      for name, forms in local.lock_rows : name => forms
      if !(name == "lock_constraints" && local.no_constraints && answered(answers.report, name, ""))
    }

    mistake "no-constraints-line" {
      when = local.no_constraints && answered(answers.report, "lock_version", local.locked.version)
      replay = [
        solution(),
        edit(".terraform.lock.hcl", "constraints = \"3.9.0\"", ""),
        edit("report.tsv", "lock_constraints\t3.9.0", "lock_constraints\t?"),
      ]
    }
  }

  check "configurations" {
    answers = answers.report
    expect  = { provider_configs = local.configurations }
  }

  check "aliased" {
    answers = answers.report
    expect  = { aliased_resources = [local.aliased_resources, length(local.aliased_instances)] }

    # Leaving the module out and `grep -c` on a one-line state give the same number.
    mistake "too-few" {
      when   = local.aliased_resources > 1 && answered(answers.report, "aliased_resources", 1)
      replay = [solution(), edit("report.tsv", "aliased_resources\t2", "aliased_resources\t1")]
    }
    mistake "counted-the-slots" {
      when   = local.east.alias == null && answered(answers.report, "aliased_resources", local.aliased_resources + 1)
      replay = [solution(), edit("report.tsv", "aliased_resources\t2", "aliased_resources\t3")]
    }
  }
}
