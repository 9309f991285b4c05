order   = 4
minutes = 35

provider "hashicorp/random" { versions = ["3.8.0", "3.8.1", "3.9.0"] }

provider "lab.example/vendored/random" {
  package  = "hashicorp/random"
  versions = ["3.8.1"]
}

starter = [
  copy("starter"),
  run("mkdir -p notes"),
  run("tofu init"),
  run("tofu apply -auto-approve"),
  run("cp terraform.tfstate start-state.json"),
]

# Each step overwrites the configuration, lock file or state of the one before. So the conditions
# of steps 1 to 5 read only notes/, and the live root serves to tell one mistake from another.
root "main" { dir = "." }
state "start" { path = "start-state.json" }
saved "twice" { path = "notes/twice.txt" }
lock "two_hosts" { path = "notes/two-hosts.lock" }
answers "served_by" { path = "notes/served-by.txt" }
state "split" { path = "notes/split.json" }
state "three" { path = "notes/three.json" }

locals {
  new  = "registry.terraform.io/hashicorp/random"
  old  = "registry.opentofu.org/hashicorp/random"
  copy = "lab.example/vendored/random"

  site      = "random_pet.site"
  legacy    = "random_string.legacy"
  ticket    = "random_id.ticket"
  resources = [local.site, local.legacy, local.ticket]

  start_ids = [for address in local.resources : state.start.resources[address].attributes.id]
  split_ids = [for address in local.resources : state.split.resources[address].attributes.id]
  three_ids = [for address in local.resources : state.three.resources[address].attributes.id]
  live_ids  = [for address in local.resources : root.main.state.resources[address].attributes.id]

  entries    = values(root.main.required_providers)
  only_entry = one(local.entries)
  # A resource such as terraform_data needs no entry and no lock.
  built_in   = "terraform.io/builtin/terraform"
  code_users = concat(values(root.main.resources), values(root.main.providers))
  code_stray = [for user in local.code_users : user if !contains([local.only_entry.source, local.built_in], user.source)]
  state_on_one = alltrue([
    for resource in root.main.state.resources : contains([local.only_entry.source, local.built_in], resource.source)
  ])
}

locals {
  # Step 2 starts from a conflict that was made on purpose, so it is told of slips in typing only.
  mistyped = has(root.main.findings, "syntax") || has(root.main.findings, "constraint-invalid")
}

step "ask-twice" {
  panel    = "versions"
  solution = [copy("twice"), refused("tofu init -upgrade > notes/twice.txt 2>&1"), run("cat notes/twice.txt")]

  check "saved" {
    condition = length(saved.twice.errors) > 0
    at        = saved.twice
    mistake "no-stderr" {
      when   = says(saved.twice.text, "versions matching \"3.8.0, 3.9.0\"")
      replay = [copy("twice"), refused("tofu init -upgrade > notes/twice.txt")]
    }
    mistake "asked-once" {
      when   = says(saved.twice.text, "successfully initialized") && length(local.entries) == 1
      at     = local.only_entry
      replay = [edit("versions.tf", "3.8.0", "3.9.0"), run("tofu init -upgrade > notes/twice.txt 2>&1")]
    }
  }

  # The comma tells two combined constraints from a lock file that is merely behind one.
  check "conflict" {
    condition = anytrue([
      for words in ["no available releases match", "does not match configured version constraint"] :
      says(saved.twice.errors, words, "3.8.0,", "3.9")
    ])
    at = saved.twice
    mistake "only-the-lock" {
      when   = says(saved.twice.errors, "does not match configured version constraint 3.9.0")
      replay = [edit("versions.tf", "3.8.0", "3.9.0"), refused("tofu init > notes/twice.txt 2>&1")]
    }
  }
}

step "another-host" {
  panel    = "versions"
  solution = [copy("two-hosts"), run("tofu init -upgrade"), run("cp .terraform.lock.hcl notes/two-hosts.lock")]

  check "new-locked" {
    condition = lock.two_hosts.sources[local.new].version == "3.9.0"
    at        = [lock.two_hosts.sources[local.new], lock.two_hosts]
    # The short source leads here only on Terraform, so the replay leaves the address as it was.
    mistake "refused" {
      when   = local.mistyped
      at     = root.main.errors[0]
      replay = [copy("two-hosts"), edit("versions.tf", "3.8.0", "3.8.x")]
    }
    mistake "same-address" {
      when   = lock.two_hosts.exists && root.main.required_providers["random-old"].source == root.main.required_providers["random"].source
      at     = root.main.required_providers["random-old"]
      replay = [refused("tofu init -upgrade"), run("cp .terraform.lock.hcl notes/two-hosts.lock")]
    }
    mistake "swapped" {
      when = lock.two_hosts.sources[local.old].version == "3.9.0"
      at   = root.main.required_providers["random"]
      replay = [
        solution(),
        edit("versions.tf", "3.9.0", "x"), edit("versions.tf", "3.8.0", "3.9.0"), edit("versions.tf", "\"x\"", "\"3.8.0\""),
        run("tofu init -upgrade"), run("cp .terraform.lock.hcl notes/two-hosts.lock"),
      ]
    }
    mistake "plain-init" {
      when   = lock.two_hosts.sources[local.new].version == "3.8.0"
      replay = [copy("two-hosts"), refused("tofu init"), run("cp .terraform.lock.hcl notes/two-hosts.lock")]
    }
  }

  check "old-locked" {
    condition = lock.two_hosts.sources[local.old].version == "3.8.0"
    at        = [lock.two_hosts.sources[local.old], lock.two_hosts]
    mistake "refused" {
      when   = local.mistyped
      at     = root.main.errors[0]
      replay = [copy("two-hosts"), edit("versions.tf", "3.8.0", "3.8.x")]
    }
  }
}

step "who-uses-it" {
  panel    = "providers"
  solution = [write("notes/served-by.txt", "random_pet.site=3.9.0\nrandom_string.legacy=3.9.0\nrandom_id.ticket=3.9.0\n")]

  check "site" {
    answers = answers.served_by
    expect  = { "random_pet.site" = ["3.9.0", "v3.9.0"] }
  }

  check "legacy" {
    answers = answers.served_by
    expect  = { "random_string.legacy" = ["3.9.0", "v3.9.0"] }
    mistake "believed-the-comment" {
      when   = answered(answers.served_by, local.legacy, "3.8.0")
      replay = [solution(), edit("notes/served-by.txt", "legacy=3.9.0", "legacy=3.8.0")]
    }
  }

  check "ticket" {
    answers = answers.served_by
    expect  = { "random_id.ticket" = ["3.9.0", "v3.9.0"] }
  }
}

step "choose-by-name" {
  panel = "providers"
  solution = [
    edit("main.tf", "\"legacy\" {\n", "\"legacy\" {\n  provider = random-old\n\n"),
    run("tofu apply -auto-approve"),
    run("cp terraform.tfstate notes/split.json"),
  ]

  check "legacy-on-old" {
    condition = state.split.resources[local.legacy].source == local.old
    at        = state.split
    mistake "alias" {
      when   = startswith(root.main.resources[local.legacy].uses, "random.")
      at     = root.main.resources[local.legacy]
      replay = [edit("main.tf", "\"legacy\" {\n", "\"legacy\" {\n  provider = random.old\n\n"), refused("tofu apply -auto-approve")]
    }
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [write("extra.tf", "resource \"random_pet\" \"extra\" {\n  provider = random.typo\n}\n")]
    }
    mistake "not-applied" {
      when = root.main.resources[local.legacy].source == local.old && root.main.state.resources[local.legacy].source != local.old
      at   = root.main.resources[local.legacy]
      replay = [
        edit("main.tf", "\"legacy\" {\n", "\"legacy\" {\n  provider = random-old\n\n"),
        run("tofu plan"), run("cp terraform.tfstate notes/split.json"),
      ]
    }
    mistake "old-copy" {
      when   = state.split.exists && root.main.state.resources[local.legacy].source == local.old
      replay = [solution(), run("cp start-state.json notes/split.json")]
    }
  }

  check "others-on-new" {
    condition = state.split.resources[local.site].source == local.new && state.split.resources[local.ticket].source == local.new
    at        = state.split
  }

  check "kept" {
    condition = local.split_ids == local.start_ids
    at        = state.split
  }
}

step "third-version" {
  panel = "providers"
  solution = [
    copy("three"),
    edit("main.tf", "\"ticket\" {\n", "\"ticket\" {\n  provider = random-copy\n\n"),
    run("tofu init"),
    run("tofu apply -auto-approve"),
    run("cp terraform.tfstate notes/three.json"),
  ]

  check "ticket-on-copy" {
    condition = state.three.resources[local.ticket].source == local.copy
    at        = state.three
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("three"), edit("versions.tf", "3.8.1", "3.8.x")]
    }
    mistake "no-init" {
      when = root.main.resources[local.ticket].source == local.copy && !has(root.main.lock.sources, local.copy)
      at   = root.main.required_providers["random-copy"]
      replay = [
        copy("three"), edit("main.tf", "\"ticket\" {\n", "\"ticket\" {\n  provider = random-copy\n\n"),
        refused("tofu apply -auto-approve"),
      ]
    }
    mistake "not-applied" {
      when   = root.main.resources[local.ticket].source == local.copy && root.main.state.resources[local.ticket].source != local.copy
      at     = root.main.resources[local.ticket]
      replay = [solution(), run("cp notes/split.json terraform.tfstate"), run("cp terraform.tfstate notes/three.json")]
    }
    mistake "old-copy" {
      when   = state.three.exists && root.main.state.resources[local.ticket].source == local.copy
      replay = [solution(), run("cp notes/split.json notes/three.json")]
    }
  }

  check "others-stay" {
    condition = state.three.resources[local.site].source == local.new && state.three.resources[local.legacy].source == local.old
    at        = state.three
  }

  check "kept" {
    condition = local.three_ids == local.start_ids
    at        = state.three
  }
}

step "back-to-one" {
  panel    = "providers"
  solution = [copy("one"), run("tofu providers"), run("tofu apply -auto-approve"), run("tofu init")]

  check "one-entry" {
    condition = contains([local.new, local.old], local.only_entry.source) && admits(local.only_entry.version, "3.9.0")
    at        = [local.only_entry, "versions.tf"]
  }

  check "code-on-it" {
    condition = length(local.code_stray) == 0 && alltrue([for address in local.resources : has(root.main.resources, address)])
    at        = [local.code_stray[0], "main.tf"]
    mistake "name-left" {
      when   = length(local.code_stray) > 0
      replay = [solution(), edit("main.tf", "\"legacy\" {\n", "\"legacy\" {\n  provider = random-old\n\n")]
    }
  }

  check "state-on-it" {
    condition = root.main.state.exists && local.state_on_one
    at        = root.main.state
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("one"), write("extra.tf", "resource \"random_pet\" \"extra\" {\n  provider = random.typo\n}\n")]
    }
    mistake "not-applied" {
      when   = length(local.code_stray) == 0 && !local.state_on_one
      replay = [copy("one"), run("tofu init")]
    }
  }

  check "kept" {
    condition = local.live_ids == local.start_ids
    at        = root.main.state
    mistake "rebuilt" {
      when   = local.live_ids != local.start_ids
      replay = [run("tofu destroy -auto-approve"), copy("one"), run("tofu init"), run("tofu apply -auto-approve")]
    }
  }

  check "lock-pruned" {
    condition = length(root.main.lock.sources) == 1 && root.main.lock.sources[local.only_entry.source].version == "3.9.0"
    at        = root.main.lock
    mistake "refused" {
      when   = length(root.main.errors) > 0
      at     = root.main.errors[0]
      replay = [copy("one"), write("extra.tf", "resource \"random_pet\" \"extra\" {\n  provider = random.typo\n}\n")]
    }
    mistake "no-last-init" {
      when   = local.state_on_one && length(root.main.lock.sources) > 1
      replay = [copy("one"), run("tofu init"), run("tofu apply -auto-approve")]
    }
  }
}
