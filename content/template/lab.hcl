# A lab is this file, its texts in en/ and ja/, and the files that its solutions copy from files/.
# From the folder above this one:
#
#   tflab lab verify ./NAME   plays every solution and mistake with the real engine
#   tflab start ./NAME        opens the lab as a learner sees it

# How long the lab takes.
minutes = 10

# The lab's mirror holds exactly these releases.
provider "hashicorp/random" { versions = ["3.9.0"] }

# Optional: what a new workspace starts with, in the same actions as a solution.
# starter = [write("notes.txt", "")]

# Facts are what the checks can read, as KIND.NAME. Paths start at the top of the workspace.
# The other kinds are `saved` (engine output in a file), `file`, `lock`, `state` and `repository`.

# A root module: its configuration, lock file and state.
root "main" { dir = "." }

# A real plan. It is run only once the step's other checks hold.
plan "main" { dir = "." }

# A file of `name value` rows, in any order and with any spacing.
answers "versions" { path = "answers.txt" }

locals {
  pet = root.main.resources["random_pet.name"]
}

# A step's words are in en/ID.md and ja/ID.md, with a heading for each check and mistake.
step "create" {
  # The panel to show: providers, versions, variables or findings.
  panel = "providers"

  # The step must fail before these actions and pass after them.
  # copy("pet") lays files/pet/ over the workspace. There are also write(path, text),
  # edit(path, old, new), remove(path) and refused(command), for a command that must fail.
  # Write `tofu` here and in the texts: it becomes `terraform` where that is the engine.
  solution = [copy("pet"), run("tofu init"), run("tofu apply -auto-approve")]

  check "resource" {
    # A condition that reads something the learner has not written yet is false.
    condition = local.pet.arguments.length == 3

    # Where the editor opens: the first of these that exists.
    at = [local.pet, "main.tf"]
  }

  check "applied" {
    condition = root.main.state.resources["random_pet.name"].attributes.length == 3
    at        = [local.pet, "main.tf"]

    # When the check fails and `when` holds, the learner gets this mistake's text instead.
    # `replay` makes the mistake, starting from the workspace as it is before the step.
    mistake "init-only" {
      when   = root.main.lock.exists && !root.main.state.exists
      replay = [copy("pet"), run("tofu init")]
    }
  }

  check "plan-clean" {
    condition = plan.main.clean

    # Pointing at the plan makes a failure say what would change.
    at = plan.main
  }
}

# Steps are graded on the folder as it is, so later work must leave earlier steps passing.
step "read-the-lock" {
  panel    = "versions"
  solution = [run("cat .terraform.lock.hcl"), write("answers.txt", "version 3.9.0\n")]

  check "version" {
    # An answer taken from the workspace cannot pass without the work behind it.
    answers = answers.versions
    expect  = { version = root.main.lock.providers["hashicorp/random"].version }
  }
}
