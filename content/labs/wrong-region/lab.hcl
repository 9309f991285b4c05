order   = 3
minutes = 60
needs   = ["git"]

provider "hashicorp/random" { versions = ["3.8.0", "3.8.1", "3.9.0"] }
provider "hashicorp/local" { versions = ["2.9.0"] }

starter = [
  copy("starter"),
  write(".gitignore", ".terraform*\n*.tfstate\n*.tfstate.*\nstart-state.json\nci/\nout/\n"),
  run("mkdir -p notes"),
  run("tofu -chdir=fleet/dev init"),
  run("tofu -chdir=fleet/prod init"),
  run("tofu init"),
  # The pin only serves to lock 3.8.0. Without it, the project looks as if that had been the newest release at its first init.
  edit("versions.tf", "source  = \"hashicorp/random\"\n      version = \"3.8.0\"", "source = \"hashicorp/random\""),
  edit(".terraform.lock.hcl", "version     = \"3.8.0\"\n  constraints = \"3.8.0\"", "version = \"3.8.0\""),
  run("tofu apply -auto-approve"),
  run("cp terraform.tfstate start-state.json"),
  run("git init -q && git add -A && git commit -q -m 'Run in Tokyo and Osaka'"),
]

root "main" { dir = "." }
root "runbook" { dir = "modules/runbook" }
root "dev" { dir = "fleet/dev" }
root "prod" { dir = "fleet/prod" }
root "common" { dir = "fleet/common" }
root "ci" { dir = "ci" }
root "committed" {
  dir = "."
  ref = "HEAD"
}

state "start" { path = "start-state.json" }
lock "ci" { path = "ci/.terraform.lock.hcl" }
answers "misplaced" { path = "notes/misplaced.txt" }
saved "orphan" { path = "notes/orphan.txt" }
saved "for_each" { path = "notes/for-each.txt" }
file "ci" { path = "notes/ci.txt" }

locals {
  code     = root.main.resources
  calls    = root.main.modules
  recorded = root.main.state.resources

  db         = "random_pet.db"
  replica    = "random_pet.db_replica"
  backup     = "random_pet.backup"
  drill      = "random_pet.drill"
  tokyo_site = "module.site_tokyo.random_pet.web"
  osaka_site = "module.site_osaka.random_pet.web"

  # For each resource of the starter, whether the state still holds that very object.
  kept = { for address, first in state.start.resources : address => has(local.recorded, address) && local.recorded[address].attributes.id == first.attributes.id }

  # A state file that is not there. It leads an `at` list, so that its own diagnosis comes first.
  lost_state = [for candidate in [root.main.state, state.start] : candidate if !candidate.exists][0]

  # Step 4 renames the alias, so steps 2 and 3 take either name, as written: a rename may be half done.
  osaka_names       = ["random.prod", "random.osaka"]
  recorded_in_osaka = { for address, record in local.recorded : address => record.alias == "prod" || record.alias == "osaka" }
  replica_points    = contains(local.osaka_names, local.code[local.replica].uses)
  site_points       = contains(local.osaka_names, local.calls["site_osaka"].providers["random.region"])

  # While a later step leaves a file half typed, nothing can be proven absent from the code. Step 4 then goes by what can be read.
  half_typed = has(root.main.findings, "syntax") || has(root.main.findings, "module-invalid")

  # `says` passes over an item that is unknown, so a for_each that cannot be worked out is left to the state to prove.
  cities        = [jsonencode(local.calls["runbook"].arguments.for_each)]
  city_left_out = says(local.cities, "") && !says(local.cities, "\"tokyo\"", "\"osaka\"")

  pages = [for city in ["tokyo", "osaka"] : local.recorded["module.runbook[\"${city}\"].local_file.page"]]

  random      = "hashicorp/random"
  bound       = root.main.requirements[local.random].own
  my_lock     = root.main.lock.providers[local.random]
  shared_lock = root.committed.lock.providers[local.random]
  dev         = root.dev.requirements[local.random]
  prod        = root.prod.requirements[local.random]
  common      = root.common.requirements[local.random]
  dev_lock    = root.dev.lock.providers[local.random]
  prod_lock   = root.prod.lock.providers[local.random]
  pins        = [for origin in concat(local.dev.constraints, local.prod.constraints, local.common.constraints) : origin if is_pin(origin.constraint)]
}

locals {
  # Under fleet/ the lock files are meant to fall behind, and the step has its own advice for that.
  dev_errors  = [for found in root.dev.errors : found if found.code != "lock-mismatch"]
  prod_errors = [for found in root.prod.errors : found if found.code != "lock-mismatch"]

  # What is certain to stop init in the clone.
  ci_errors = [
    for found in root.ci.errors : found
    if contains(["syntax", "constraint-invalid", "module-invalid", "module-own-provider"], found.code)
  ]
}

step "misplaced" {
  panel    = "providers"
  dir      = "."
  solution = [write("notes/misplaced.txt", "random_pet.db_replica\nmodule.site_osaka.random_pet.web\n")]

  check "written" {
    condition = length(lines(answers.misplaced.text)) > 0
    at        = answers.misplaced
  }

  # A fixed answer, since steps 2 and 3 put the state right.
  check "addresses" {
    answers = answers.misplaced
    expect  = [local.replica, local.osaka_site]

    mistake "module-address" {
      when   = listed(answers.misplaced, "module.site_osaka")
      replay = [write("notes/misplaced.txt", "random_pet.db_replica\nmodule.site_osaka\n")]
    }
    mistake "short-address" {
      when   = anytrue([for row in ["db_replica", "web", "random_pet.web", "site_osaka.random_pet.web"] : listed(answers.misplaced, row)])
      replay = [write("notes/misplaced.txt", "random_pet.db_replica\nrandom_pet.web\n")]
    }
    mistake "rightly-placed" {
      when   = anytrue([for row in [local.db, local.backup, local.drill, local.tokyo_site] : listed(answers.misplaced, row)])
      replay = [write("notes/misplaced.txt", "random_pet.db_replica\nrandom_pet.backup\n")]
    }
    mistake "root-only" {
      when   = listed(answers.misplaced, local.replica) && !says(answers.misplaced.text, "module")
      replay = [write("notes/misplaced.txt", "random_pet.db_replica\n")]
    }
  }
}

step "move-replica" {
  panel = "providers"
  dir   = "."
  solution = [
    run("tofu destroy -auto-approve -target=random_pet.db_replica"),
    copy("replica-in-osaka"),
    run("tofu apply -auto-approve"),
  ]

  check "old-one-gone" {
    condition = root.main.state.exists && !local.kept[local.replica]
    at        = [local.lost_state, local.code[local.replica], "main.tf"]

    mistake "only-relabelled" {
      when   = local.kept[local.replica] && local.recorded_in_osaka[local.replica]
      replay = [copy("replica-in-osaka"), run("tofu apply -auto-approve")]
    }
    mistake "edited-first" {
      when   = local.kept[local.replica] && local.replica_points
      replay = [copy("replica-in-osaka")]
    }
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [write("extra.tf", "resource \"random_pet\" \"extra\" {\n  provider = random.typo\n}\n")]
    }
  }

  check "points-at-osaka" {
    condition = local.replica_points
    at        = [local.code[local.replica], "main.tf"]

    mistake "plural" {
      when   = has(local.code[local.replica].arguments, "providers")
      replay = [edit("main.tf", "\"db_replica\" {", "\"db_replica\" {\n  providers = { random = random.prod }")]
    }
  }

  check "made-in-osaka" {
    condition = local.recorded_in_osaka[local.replica] && !local.kept[local.replica]
    at        = [local.lost_state, local.code[local.replica], "main.tf"]

    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("replica-in-osaka"), edit("main.tf", "random.prod", "random.osaka")]
    }
    mistake "not-applied" {
      when   = local.replica_points && root.main.state.exists && !has(local.recorded, local.replica)
      replay = [run("tofu destroy -auto-approve -target=random_pet.db_replica"), copy("replica-in-osaka")]
    }
    mistake "tokyo-again" {
      when   = !local.kept[local.replica] && local.recorded[local.replica].alias == null
      replay = [run("tofu apply -auto-approve -replace=random_pet.db_replica")]
    }
  }

  check "primary-untouched" {
    condition = local.kept[local.db] && local.recorded[local.db].alias == null && local.code[local.db].uses == "random"
    at        = [local.lost_state, local.code[local.db], "main.tf"]

    mistake "destroyed" {
      when   = root.main.state.exists && !local.kept[local.db]
      replay = [run("tofu destroy -auto-approve")]
    }
  }
}

step "copied-map" {
  panel = "providers"
  dir   = "."
  solution = [
    run("tofu destroy -auto-approve -target=module.site_osaka"),
    copy("site-in-osaka"),
    run("tofu apply -auto-approve"),
  ]

  check "old-one-gone" {
    condition = root.main.state.exists && !local.kept[local.osaka_site]
    at        = [local.lost_state, local.calls["site_osaka"], "sites.tf"]

    mistake "only-relabelled" {
      when   = local.kept[local.osaka_site] && local.recorded_in_osaka[local.osaka_site]
      replay = [copy("site-in-osaka"), run("tofu apply -auto-approve")]
    }
    mistake "edited-first" {
      when   = local.kept[local.osaka_site] && local.site_points
      replay = [copy("site-in-osaka")]
    }
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [write("extra.tf", "resource \"random_pet\" \"extra\" {\n  provider = random.typo\n}\n")]
    }
  }

  check "points-at-osaka" {
    condition = local.code[local.osaka_site].alias == "prod" || local.code[local.osaka_site].alias == "osaka" || (local.site_points && local.code[local.osaka_site].uses == "random.region")
    at        = [local.calls["site_osaka"], "sites.tf"]

    mistake "wrong-call" {
      when   = contains(local.osaka_names, local.calls["site_tokyo"].providers["random.region"])
      at     = local.calls["site_tokyo"]
      replay = [edit("sites.tf", "\"tokyo\"\n  providers = {\n    random.region = random", "\"tokyo\"\n  providers = {\n    random.region = random.prod")]
    }
    mistake "left-side" {
      when   = !has(local.calls["site_osaka"].providers, "random.region")
      replay = [solution(), edit("sites.tf", "random.region = random.prod", "random.prod = random")]
    }
  }

  check "made-in-osaka" {
    condition = local.recorded_in_osaka[local.osaka_site] && !local.kept[local.osaka_site]
    at        = [local.lost_state, local.calls["site_osaka"], "sites.tf"]

    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("site-in-osaka"), edit("sites.tf", "random.prod", "random.osaka")]
    }
    mistake "not-applied" {
      when   = local.site_points && root.main.state.exists && !has(local.recorded, local.osaka_site)
      replay = [run("tofu destroy -auto-approve -target=module.site_osaka"), copy("site-in-osaka")]
    }
    mistake "tokyo-again" {
      when   = !local.kept[local.osaka_site] && local.recorded[local.osaka_site].alias == null
      replay = [run("tofu apply -auto-approve -replace=module.site_osaka.random_pet.web")]
    }
  }

  check "tokyo-untouched" {
    condition = (
      local.kept[local.tokyo_site] && local.recorded[local.tokyo_site].alias == null &&
      (local.code[local.tokyo_site].alias == null || local.calls["site_tokyo"].providers["random.region"] == "random")
    )
    at = [local.lost_state, local.calls["site_tokyo"], "sites.tf"]

    mistake "destroyed" {
      when   = root.main.state.exists && !local.kept[local.tokyo_site]
      replay = [run("tofu destroy -auto-approve -target=module.site_tokyo")]
    }
  }
}

step "honest-name" {
  panel = "providers"
  dir   = "."
  solution = [
    copy("renamed"),
    edit("main.tf", "random.prod", "random.osaka"),
    edit("sites.tf", "random.prod", "random.osaka"),
    remove("drill.tf"),
    refused("tofu plan > notes/orphan.txt 2>&1"),
    run("cat notes/orphan.txt"),
    copy("old-alias"),
    run("tofu apply -auto-approve"),
    remove("old-alias.tf"),
  ]

  check "renamed" {
    condition = (
      has(root.main.providers, "random.osaka") && local.code[local.backup].uses == "random.osaka" &&
      local.code[local.replica].uses != "random.prod" && !contains(values(local.calls["site_osaka"].providers), "random.prod")
    )
    at = [root.main.providers["random.osaka"], root.main.providers["random.prod"], "providers.tf"]

    mistake "resource-left" {
      when   = has(root.main.providers, "random.osaka") && contains([local.code[local.replica].uses, local.code[local.backup].uses], "random.prod")
      at     = [for address in [local.replica, local.backup] : local.code[address] if local.code[address].uses == "random.prod"][0]
      replay = [copy("renamed")]
    }
    mistake "map-left" {
      when   = has(root.main.providers, "random.osaka") && contains(values(local.calls["site_osaka"].providers), "random.prod")
      at     = local.calls["site_osaka"]
      replay = [copy("renamed"), edit("main.tf", "random.prod", "random.osaka")]
    }
  }

  check "error-saved" {
    condition = says(saved.orphan.errors, "Provider configuration not present", "random_pet.drill")
    at        = saved.orphan

    mistake "drill-already-gone" {
      when   = root.main.state.exists && !has(local.recorded, local.drill)
      replay = [solution(), run("tofu plan > notes/orphan.txt 2>&1")]
    }
  }

  check "drill-gone" {
    condition = (
      root.main.state.exists && !has(local.recorded, local.drill) &&
      (!has(local.code, local.drill) || (local.half_typed && !contains(root.main.files, "drill.tf")))
    )
    at = [local.lost_state, local.code[local.drill], "providers.tf"]

    mistake "still-declared" {
      when   = has(local.code, local.drill)
      replay = [copy("renamed")]
    }
    mistake "refused" {
      when   = root.main.errors[0].code != "provider-orphaned"
      at     = root.main.errors[0]
      replay = [remove("drill.tf"), copy("renamed")]
    }
  }

  check "state-renamed" {
    condition = local.kept[local.backup] && local.recorded[local.backup].alias == "osaka" && alltrue([for record in local.recorded : record.alias != "prod"])
    at        = [local.lost_state, local.code[local.backup], "main.tf"]

    mistake "backup-lost" {
      when   = root.main.state.exists && !local.kept[local.backup]
      replay = [solution(), run("tofu apply -auto-approve -replace=random_pet.backup")]
    }
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("renamed")]
    }
    mistake "not-applied" {
      when = local.code[local.backup].alias == "osaka" && local.recorded[local.backup].alias == "prod" && !has(local.recorded, local.drill)
      replay = [
        remove("drill.tf"),
        run("tofu apply -auto-approve"),
        copy("renamed"),
        edit("main.tf", "random.prod", "random.osaka"),
        edit("sites.tf", "random.prod", "random.osaka"),
      ]
    }
  }

  check "old-name-gone" {
    condition = !has(root.main.providers, "random.prod") || (local.half_typed && !has(root.main.findings, "alias-named-for-environment"))
    at        = [root.main.providers["random.prod"], "providers.tf"]

    mistake "temporary-alias-left" {
      when   = has(root.main.providers, "random.osaka") && root.main.state.exists && alltrue([for record in local.recorded : record.alias != "prod"])
      replay = [solution(), copy("old-alias")]
    }
  }
}

step "runbook-per-city" {
  panel = "findings"
  dir   = "."
  solution = [
    copy("runbook-per-city"),
    refused("tofu init > notes/for-each.txt 2>&1"),
    run("cat notes/for-each.txt"),
    copy("runbook-freed"),
    run("tofu init"),
    run("tofu apply -auto-approve"),
  ]

  check "repeated" {
    condition = has(local.calls["runbook"].arguments, "for_each") && !local.city_left_out
    at        = [local.calls["runbook"], "runbook.tf"]

    mistake "second-call" {
      when   = length([for call in local.calls : call.source if call.dir == "modules/runbook"]) > 1
      replay = [write("runbook-osaka.tf", "module \"runbook_osaka\" {\n  source = \"./modules/runbook\"\n  city   = \"osaka\"\n}\n")]
    }
    mistake "city-left-out" {
      when   = local.city_left_out
      replay = [copy("runbook-per-city"), edit("runbook.tf", "\"osaka\"", "\"oosaka\"")]
    }
  }

  check "error-saved" {
    condition = says(saved.for_each.errors, "incompatible with count, for_each")
    at        = saved.for_each

    mistake "fixed-first" {
      when   = root.runbook.exists && !anytrue([for block in root.runbook.providers : block.configured])
      replay = [copy("runbook-per-city"), copy("runbook-freed"), run("tofu init > notes/for-each.txt 2>&1")]
    }
  }

  check "no-provider-block" {
    condition = has(root.runbook.resources, "local_file.page") && length(root.runbook.providers) == 0
    at        = [root.runbook.providers["local"], "modules/runbook/main.tf"]

    mistake "only-emptied" {
      when   = !root.runbook.providers["local"].configured
      replay = [copy("runbook-per-city"), edit("modules/runbook/main.tf", "{\n  version = \"~> 2.0\"\n}", "{}")]
    }
  }

  check "two-pages" {
    condition = (
      alltrue([for page in local.pages : page.provider == "hashicorp/local" && page.owner == "" && page.alias == null]) &&
      local.pages[0].attributes.filename != local.pages[1].attributes.filename
    )
    at = [local.lost_state, local.calls["runbook"], "runbook.tf"]

    mistake "same-city" {
      when   = local.pages[0].attributes.filename == local.pages[1].attributes.filename
      replay = [solution(), edit("runbook.tf", "each.key", "\"tokyo\""), run("tofu apply -auto-approve")]
    }
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("runbook-per-city"), copy("runbook-freed"), edit("modules/runbook/main.tf", "~> 2.0", "2.x")]
    }
    mistake "module-still-recorded" {
      when = anytrue([for page in local.pages : page.owner != ""])
      replay = [
        copy("runbook-per-city"),
        edit("modules/runbook/main.tf", "{\n  version = \"~> 2.0\"\n}", "{}"),
        run("tofu init && tofu apply -auto-approve"),
        copy("runbook-freed"),
      ]
    }
  }
}

step "fresh-clone" {
  panel = "versions"
  dir   = "."
  solution = [
    run("git clone . ci"),
    run("tofu -chdir=ci init > notes/ci.txt 2>&1"),
    run("grep random notes/ci.txt"),
    copy("bounded"),
    edit(".gitignore", ".terraform*", ".terraform/"),
    run("git add -A"),
    run("git commit -m 'Bound and lock random'"),
    run("rm -rf ci && git clone . ci"),
    run("tofu -chdir=ci init"),
  ]

  check "surprise-saved" {
    condition = says(file.ci.text, "random v3.9.0")
    at        = file.ci

    mistake "locked-already" {
      when   = says(file.ci.text, "random v3.8.")
      replay = [run("tofu init > notes/ci.txt 2>&1")]
    }
  }

  check "bounded" {
    condition = admits(local.bound, "3.8.0") && admits(local.bound, "3.8.1") && !admits(local.bound, "3.9.0") && !admits(local.bound, "3.9.1")
    at        = [root.main.required_providers["random"], "versions.tf"]

    mistake "exact-pin" {
      when   = is_pin(local.bound)
      replay = [copy("bounded"), edit("versions.tf", "~> 3.8.0", "3.8.0")]
    }
    mistake "too-wide" {
      when   = local.bound != "" && (admits(local.bound, "3.9.0") || admits(local.bound, "3.9.1"))
      replay = [copy("bounded"), edit("versions.tf", "~> 3.8.0", "~> 3.8")]
    }
  }

  check "lock-committed" {
    condition = startswith(local.my_lock.version, "3.8.") && local.shared_lock.version == local.my_lock.version
    at        = [local.my_lock, root.main.lock]

    mistake "upgraded" {
      when   = !startswith(local.my_lock.version, "3.8.")
      replay = [run("tofu init -upgrade")]
    }
    mistake "still-ignored" {
      when   = !root.committed.lock.exists && has(root.main.findings, "lock-ignored")
      at     = root.main.findings["lock-ignored"]
      replay = [copy("bounded"), run("git add -A && git commit -m 'Bound random'")]
    }
    mistake "not-committed" {
      when   = root.main.lock.exists && root.committed.exists && !root.committed.lock.exists
      replay = [copy("bounded"), run("git add -f versions.tf .terraform.lock.hcl")]
    }
  }

  check "bound-committed" {
    condition = alltrue([for version, wanted in { "3.8.0" = true, "3.8.1" = true, "3.9.0" = false } : admits(root.committed.requirements[local.random].own, version) == wanted])
    at        = [root.main.required_providers["random"], "versions.tf"]
  }

  check "clone-agrees" {
    condition = lock.ci.providers[local.random].version == local.my_lock.version && startswith(local.my_lock.version, "3.8.") && length(local.ci_errors) == 0
    at        = [lock.ci.providers[local.random], "versions.tf"]

    mistake "clone-refused" {
      when = length(local.ci_errors) > 0
      replay = [
        copy("bounded"),
        run("git add -f runbook.tf versions.tf .terraform.lock.hcl && git commit -m 'Bound and lock random' && git clone . ci"),
      ]
    }
    mistake "first-clone" {
      when   = lock.ci.providers[local.random].version == "3.9.0"
      replay = [run("git clone . ci && tofu -chdir=ci init")]
    }
    mistake "cloned-without-lock" {
      when   = lock.ci.providers[local.random].version == "3.8.1" && local.my_lock.version == "3.8.0"
      replay = [copy("bounded"), run("git add -A && git commit -m 'Bound random' && git clone . ci && tofu -chdir=ci init")]
    }
  }
}

step "security-fix" {
  panel = "versions"
  dir   = "fleet/prod"
  solution = [
    edit("fleet/dev/versions.tf", "3.8.0", "~> 3.8"),
    edit("fleet/prod/versions.tf", "= 3.8.0", "~> 3.8.0"),
    edit("fleet/common/versions.tf", "3.8.0", ">= 3.8.1"),
    run("tofu -chdir=fleet/dev init -upgrade"),
    run("tofu -chdir=fleet/prod init -upgrade"),
  ]

  check "no-pins" {
    condition = length(local.pins) == 0
    at        = [local.pins[0], root.common]

    mistake "new-pin" {
      when   = !admits(local.pins[0].constraint, "3.8.0")
      replay = [edit("fleet/dev/versions.tf", "3.8.0", "3.9.0"), edit("fleet/prod/versions.tf", "3.8.0", "3.8.1")]
    }
    mistake "third-pin" {
      when   = is_pin(local.common.own) && !is_pin(local.dev.own) && !is_pin(local.prod.own)
      replay = [edit("fleet/dev/versions.tf", "3.8.0", "~> 3.8"), edit("fleet/prod/versions.tf", "= 3.8.0", "~> 3.8.0")]
    }
  }

  check "dev-range" {
    condition = admits(local.dev.combined, "3.9.0") && admits(local.dev.combined, "3.10.0") && !admits(local.dev.combined, "4.0.0")
    at        = [root.dev.required_providers["random"], root.dev]

    mistake "patches-only" {
      when   = !is_pin(local.dev.own) && !admits(local.dev.own, "3.10.0")
      replay = [solution(), edit("fleet/dev/versions.tf", "~> 3.8", "~> 3.8.0")]
    }
    mistake "held-by-common" {
      when   = admits(local.dev.own, "3.10.0") && !admits(local.common.own, "3.10.0")
      at     = root.common.required_providers["random"]
      replay = [solution(), edit("fleet/common/versions.tf", ">= 3.8.1", "~> 3.8.1")]
    }
    mistake "no-ceiling" {
      when   = admits(local.dev.combined, "4.0.0")
      replay = [solution(), edit("fleet/dev/versions.tf", "~> 3.8", ">= 3.8")]
    }
  }

  check "prod-range" {
    condition = admits(local.prod.combined, "3.8.1") && admits(local.prod.combined, "3.8.2") && !admits(local.prod.combined, "3.9.0") && !admits(local.prod.combined, "3.9.1")
    at        = [root.prod.required_providers["random"], root.prod]

    mistake "minors-too" {
      when   = !is_pin(local.prod.own) && (admits(local.prod.own, "3.9.0") || admits(local.prod.own, "3.9.1"))
      replay = [solution(), edit("fleet/prod/versions.tf", "~> 3.8.0", "~> 3.8")]
    }
  }

  # A root with no packages at all was merely tidied. One that has only other versions had its lock file typed over.
  check "dev-upgraded" {
    condition = local.dev_lock.version == "3.9.0" && (contains(root.dev.installed[local.random], "3.9.0") || length(root.dev.installed[local.random]) == 0)
    at        = [local.dev_lock, root.dev.lock]

    mistake "refused" {
      when   = length(local.dev_errors) > 0
      at     = local.dev_errors[0]
      replay = [edit("fleet/dev/versions.tf", "3.8.0", "3.x")]
    }
    mistake "not-installed" {
      when   = local.dev_lock.version == "3.9.0"
      replay = [edit("fleet/dev/.terraform.lock.hcl", "3.8.0", "3.9.0")]
    }
    mistake "plain-init" {
      when   = admits(local.dev.combined, "3.9.0") && local.dev_lock.version != "3.9.0"
      replay = [edit("fleet/dev/versions.tf", "3.8.0", "~> 3.8"), edit("fleet/common/versions.tf", "3.8.0", ">= 3.8.0"), run("tofu -chdir=fleet/dev init")]
    }
  }

  check "prod-upgraded" {
    condition = local.prod_lock.version == "3.8.1" && (contains(root.prod.installed[local.random], "3.8.1") || length(root.prod.installed[local.random]) == 0)
    at        = [local.prod_lock, root.prod.lock]

    mistake "refused" {
      when   = length(local.prod_errors) > 0
      at     = local.prod_errors[0]
      replay = [edit("fleet/prod/versions.tf", "= 3.8.0", "3.8.x")]
    }
    mistake "not-installed" {
      when   = local.prod_lock.version == "3.8.1"
      replay = [edit("fleet/prod/.terraform.lock.hcl", "3.8.0", "3.8.1")]
    }
    mistake "plain-init" {
      when   = admits(local.prod.combined, "3.8.1") && local.prod_lock.version == "3.8.0"
      replay = [edit("fleet/prod/versions.tf", "= 3.8.0", "~> 3.8.0"), edit("fleet/common/versions.tf", "3.8.0", ">= 3.8.0"), run("tofu -chdir=fleet/prod init")]
    }
  }
}
