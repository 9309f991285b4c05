### Findings, and what goes wrong while a root module is read.
### A finding is one sentence on the cause, with one on what to do in `.fix`. Backticks mark code.

problem-at = { $place }: { $cause }
severity-error = error
severity-warning = warning
severity-note = note

## Labels of the other places that a finding involves

related-call = the module call
related-constraint = asks for `{ $constraint }`
related-declared = declared here
related-locked = locked here
related-other-requirement = the other requirement
related-overridden = the value that loses
related-rule = the validation rule
related-same-configuration = already passed here
related-spare = passed to no module

## Files that do not parse

syntax-block-body = The body of this block is not well formed.
    .fix = Open it with `{"{"}` on the block's first line, put each argument on a line of its own, and close it with `{"}"}`.
syntax-character = `{ $character }` cannot stand here.
    .fix = Remove it, or put it inside a quoted string.
syntax-curly-quote = This is a curly quote, which the engine does not take as a quote.
    .fix = Retype it as a straight `"`.
syntax-end-of-line = The line should end here, but something more follows.
    .fix = Put each argument on a line of its own with no comma after it, and quote any text.
syntax-escape = This backslash starts no known escape.
    .fix = Write `\\` for a backslash, or use `/` in a path.
syntax-expression = This is not a valid expression.
    .fix = Look here for a missing value, comma or quote.
syntax-heredoc-at-end = The file ends right after the heredoc's closing marker.
    .fix = Add a line break after the marker.
syntax-heredoc-start = `<<` must be followed by a marker and then the end of the line.
    .fix = Write `<<EOT` or `<<-EOT`, and start the text on the next line.
syntax-invisible = There is an invisible character here ({ $code }).
    .fix = Delete it, and type an ordinary space if you need one.
syntax-json = This is not valid JSON: { $detail }.
    .fix = Check the commas, quotes and brackets here; JSON allows no comments and no trailing comma.
syntax-json-bom = This JSON file starts with a byte order mark (BOM).
    .fix = Save it as UTF-8 without a BOM.
syntax-json-object = A JSON object is needed here.
    .fix = Write it as `{"{"} "name": … {"}"}`.
syntax-merge-conflict = This is a marker left by a merge conflict.
    .fix = Keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines.
syntax-no-value = No value follows this `=`.
    .fix = Start the value on the same line as the `=`.
syntax-not-utf8 = This text is not UTF-8.
    .fix = Save the file as UTF-8.
syntax-other = This does not parse: { $detail }.
    .fix = Check the quotes, brackets and commas here and on the line above.
syntax-set-twice = `{ $name }` is set twice.
    .fix = Keep one of the two.
syntax-single-quote = Single quotes and backquotes do not make a string.
    .fix = Use double quotes: `"…"`.
syntax-structure = This is neither an argument nor a block.
    .fix = Write `name = value` for an argument, or `name {"{"} … {"}"}` for a block.
syntax-unclosed = This `{ $opener }` is never closed.
    .fix = Add the missing `{ $closer }`.
syntax-unclosed-string = This string is not closed on its line.
    .fix = Add the closing `"`, or use a heredoc (`<<EOT`) for several lines.
syntax-unopened = This `{ $closer }` has nothing to close.
    .fix = Remove it, or add the bracket that should open it.
syntax-utf16 = This file is UTF-16, and the engine reads only UTF-8.
    .fix = Save it as UTF-8 (`>` in Windows PowerShell writes UTF-16).
syntax-wide-character = `{ $character }` is a full-width character.
    .fix = Turn off the input method and retype it in half-width.
syntax-wide-space = There is a full-width space (U+3000) here.
    .fix = Replace it with an ordinary half-width space.
tfvars-block = A variable file holds only values, and this is a block.
    .fix = Write `name = value` here, and keep `variable` blocks in a `.tf` file.

## Rules of blocks

block-backend-twice = This module already says where its state is, at `{ $first }`.
    .fix = Keep one `backend` or `cloud` block.
block-bad-alias = `alias` must be a fixed name that starts with a letter or `_` and holds only letters, digits, `_` and `-`.
    .fix = Write it like `alias = "west"`.
block-bad-local-name = `{ $name }` is not a valid local name for a provider.
    .fix = Use lower-case letters, digits and single dashes between them, and put an address in `source`.
block-bad-name = `{ $name }` is not a valid name.
    .fix = Start with a letter or `_`, and use only letters, digits, `_` and `-`.
block-bad-reference = This is not a reference to a provider configuration.
    .fix = Write `NAME` or `NAME.ALIAS`, such as `random.west`.
block-bad-slot = Each entry of this `configuration_aliases` must be an unquoted alias of `{ $name }`.
    .fix = Write it like `configuration_aliases = [{ $name }.west]`.
block-count-and-for-each = A block cannot have both `count` and `for_each`.
    .fix = Keep one of the two.
block-labels = { $count ->
        [0] A `{ $kind }` block takes no label.
        [one] A `{ $kind }` block takes one label.
       *[other] A `{ $kind }` block takes { $count } labels.
    }
    .fix = { $count ->
        [0] Write `{ $kind } {"{"} … {"}"}`.
        [one] Write `{ $kind } "NAME" {"{"} … {"}"}`.
       *[other] Write `{ $kind } "TYPE" "NAME" {"{"} … {"}"}`.
    }
block-missing-argument = This `{ $kind }` block has no `{ $name }`.
    .fix = Add `{ $name } = …` to it.
block-moved-ends = A `moved` block needs an address in both `from` and `to`.
    .fix = Write them without quotes, like `from = random_pet.old` and `to = random_pet.new`.
block-needs-equals = `{ $name }` is written as a block, and no such block belongs here.
    .fix = If it is an argument, add the `=`: `{ $name } = {"{"} … {"}"}`.
block-no-base = This override file changes the `{ $kind }` block `{ $name }`, which no ordinary file declares.
    .fix = Correct the name, or move the block to an ordinary `.tf` file.
block-not-bool = `{ $name }` must be `true` or `false`.
    .fix = Write one of the two, with no variable or function.
block-not-in-override = An override file cannot hold a `{ $kind }` block.
    .fix = Move it to an ordinary `.tf` file.
block-outside-terraform = `required_providers` cannot stand at the top level.
    .fix = Move it inside a `terraform {"{"} … {"}"}` block.
block-override-validation = An override file cannot hold a `validation` block.
    .fix = Move it to the variable's original declaration.
block-provider-twice = The provider configuration `{ $name }` is already declared at `{ $first }`.
    .fix = Give this block an `alias` of its own, or remove it.
block-providers-not-map = `providers` must be a map that is written out in place.
    .fix = Write it like `providers = {"{"} random = random.west {"}"}`.
block-requirements-twice = This module already has a `required_providers` block at `{ $first }`.
    .fix = Move these entries into that block.
block-reserved-name = A variable cannot be called `{ $name }`, because `module` blocks reserve that name.
    .fix = Give the variable another name.
block-rule-elsewhere = This condition does not refer to `var.{ $name }`, the variable that it validates.
    .fix = Check the variable's name in it, or move the rule to the variable that it is about.
block-stray-argument = The argument `{ $name }` stands outside any block.
    .fix = Move it into its block, or into a `.tfvars` file if it is a variable's value.
block-twice = The `{ $kind }` entry `{ $name }` is already declared at `{ $first }`.
    .fix = Rename or remove one of the two.
block-unknown = There is no kind of block called `{ $kind }`.
    .fix = Check its spelling, and whether it belongs inside another block.
block-unknown-argument = `{ $kind }` does not take `{ $name }`.
    .fix = Correct its spelling, or remove it.
meta-provider-on-call = A module call takes `providers`, a map, and not `provider`.
    .fix = Write `providers = {"{"} NAME = NAME.ALIAS {"}"}`.
meta-providers-on-resource = A resource takes one `provider`, and not a `providers` map.
    .fix = Write `provider = NAME.ALIAS`.
type-bad-default = The default of this `optional()` does not fit its type: { $cause }.
    .fix = Change the default or the type.
type-invalid = This is not a valid type.
    .fix = Use `string`, `number`, `bool`, `any`, `list(…)`, `set(…)`, `map(…)`, `tuple([…])` or `object({"{"}…{"}"})`.
type-quoted-name = The names in an object type are written without quotes.
    .fix = Remove them, as in `object({"{"} name = string {"}"})`.
type-quoted = A type is written without quotes.
    .fix = Remove them, as in `type = string` or `type = list(string)`.

## Constraints, sources and the lock file

constraint-comma = The parts of `{ $term }` have no comma between them.
    .fix = Separate them like `>= 3.8, < 4.0`.
constraint-conflict = No version of `{ $provider }` can meet both `{ $first }` and `{ $second }`.
    .fix = Loosen one of them, since every module shares one version of a provider.
constraint-conflict-alone = No version of `{ $provider }` can meet `{ $constraint }`.
    .fix = Change it so that some version meets every part; a comma means "and".
constraint-core-prerelease = `required_version` cannot name a prerelease.
    .fix = Remove the suffix, such as `-beta1`.
constraint-not-text = This must be a fixed string.
    .fix = Write it in double quotes, with no variable or function.
constraint-spaces = `{ $term }` has too much space after its operator.
    .fix = Leave at most one space, as in `>= 3.8`.
constraint-term = `{ $term }` is not a valid version constraint.
    .fix = Write one of `=`, `!=`, `>`, `>=`, `<`, `<=` or `~>` and then a version, as in `~> 3.8`.
constraint-v-prefix = The version in `{ $term }` must not start with `v`.
    .fix = Remove the `v`.
source-invalid = `{ $source }` is not a valid provider source.
    .fix = Write `NAMESPACE/TYPE` or `HOST/NAMESPACE/TYPE`, such as `hashicorp/random`.
source-prefixed = The provider's type in `{ $source }` must not start with `terraform-`.
    .fix = Drop the repository's prefix: `terraform-provider-random` is just `random`.
core-version = `required_version = "{ $constraint }"` shuts out { $engine }.
    .fix = Change the constraint, or use an engine version that meets it.
exact-pin = `{ $constraint }` pins `{ $provider }` to a single version.
    .fix = Allow a range with `~>` or `>=`, and let the lock file hold the exact version.
lock-ignored = Git ignores the lock file because of `{ $pattern }`, so others may get different provider versions.
    .fix = Narrow or remove that pattern, and commit `.terraform.lock.hcl`.
lock-mismatch = The lock file holds `{ $provider }` { $version }, which `{ $constraint }` shuts out.
    .fix = Run `{ $command } init -upgrade`, or change the constraint to allow { $version }.
lock-mismatch-no-other = { lock-mismatch }
    .fix = Change the constraint to allow { $version }. Upgrading cannot help, since no version on offer fits.
lock-mismatch-prerelease = The lock file holds `{ $provider }` { $version }, a prerelease that no constraint names exactly.
    .fix = Run `{ $command } init -upgrade`, or ask for `= { $version }`.
lock-missing = This root has been initialised or applied, but has no lock file.
    .fix = Restore `.terraform.lock.hcl` from git, or run `{ $command } init` and commit the new one.
lock-not-normal = `{ $text }` is not in the form that the engine writes in a lock file.
    .fix = Undo the edit, or delete the lock file and run `init` to select versions afresh.
lock-stray = This does not belong in a lock file.
    .fix = Remove it, or restore the lock file from git.
lock-twice = The lock file lists `{ $provider }` twice.
    .fix = Keep one of the two blocks, and run `init`.
no-matching-locked = The lock file holds `{ $provider }` { $version }, which the mirror cannot supply (it has { $held }).
    .fix = Add that version to the mirror, or run `{ $command } init -upgrade`.
no-matching-platform = The mirror has no package for this platform of the `{ $provider }` version that `init` would select.
    .fix = Add that package to the mirror, or constrain the provider to a version that has one.
no-matching-provider = The mirror has no version of `{ $provider }`.
    .fix = Check the spelling of `source`, or add the provider to the mirror.
no-matching-version = No version of `{ $provider }` in the mirror ({ $held }) meets `{ $constraint }`.
    .fix = Allow one of those versions, or add a matching one to the mirror.
provider-duplicate = `{ $provider }` is required twice, as `{ $first }` and as `{ $second }`.
    .fix = Keep one entry, and use `alias` for a second configuration.
provider-source-implied = This module gives `{ $name }` no `source`, so it gets `{ $implied }`, while another module means `{ $other }`.
    .fix = Add `source = "{ $other }"` to `{ $name }` in this module's `required_providers`.
provider-two-hosts = `{ $provider }` comes from both `{ $first }` and `{ $second }`, which makes it two separate providers.
    .fix = Write the same `source` in every module, preferably with no host.
provider-unconstrained = Nothing limits the version of `{ $provider }`, so `init` takes the newest.
    .fix = Add a `version` in `required_providers`, and commit the lock file.

## Provider configurations

alias-named-for-environment = The alias in `{ $name }` is named after an environment.
    .fix = Name it after where it connects, such as a region or an account.
alias-unused = Nothing uses `{ $name }`, in the configuration or in any state that tflab can read.
    .fix = Add `provider = { $name }` to a resource, pass it to a module, or remove the block.
default-provider-implicit = `{ $resource }` silently takes the default `{ $name }` configuration, although this module has aliases of it.
    .fix = Write `provider = { $name }` if that is meant, or name an alias.
provider-drift = `{ $resource }` now uses `{ $configured }`, but state records `{ $recorded }`.
    .fix = If the change is meant, read the plan and apply it; if not, put the earlier configuration back.
provider-not-passed = `module.{ $module }` needs the configuration `{ $name }`, and this call does not pass it.
    .fix = Add `{ $name } = …` to the call's `providers` map.
provider-only-inherited = `{ $module }` only inherits `{ $name }`, so it cannot pass it on in a `providers` map.
    .fix = Add `{ $name } = { $name }` to the `providers` map of the call of `{ $module }`.
provider-orphaned = State still holds `{ $resource }`, and `{ $configuration }`, which is needed to destroy it, is gone.
    .fix = Put that `provider` block back, apply to destroy the resource, and only then remove the block.
provider-type-mismatch = `{ $parent }` configures `{ $given }`, but the module's `{ $child }` stands for `{ $wanted }`.
    .fix = Give the provider the same `source` in both modules, or pass a configuration of `{ $wanted }`.
provider-needs-key = `{ $name }` has `for_each`, so one of its instances must be chosen.
    .fix = Add a key, as in `{ $name }[each.key]`.
provider-takes-no-key = `{ $name }` has no `for_each`, so it has no instances to choose from.
    .fix = Remove the key in brackets.
provider-undefined = Nothing in this module declares the configuration `{ $name }`.
    .fix = Correct the name, or declare it: with a `provider` block and `alias` in a root, or in `configuration_aliases` in a called module.
provider-undefined-default = The root module has no default configuration of `{ $name }` to pass.
    .fix = Correct the name, or add `provider "{ $name }" {"{}"}`.
provider-undefined-in-child = `module.{ $module }` declares no configuration called `{ $name }`.
    .fix = Use the module's own name on the left, or add this one to its `configuration_aliases`.
provider-undefined-slot = `{ $name }` is only listed in `configuration_aliases`, and a root module has no caller to pass it.
    .fix = Add a `provider` block with that `alias`, or run from the root that calls this module.
providers-map-repeated = `{ $name }` is passed a second time, while `{ $spare }` is passed to no module.
    .fix = Check whether the right side of this entry should be `{ $spare }`.
moved-missing = State has `{ $from }` and the configuration has `{ $to }`, so a plan would destroy one and create the other.
    .fix = To keep the object, add a `moved` block with `from = { $from }` and `to = { $to }`.
moved-missing-keys = { moved-missing }
    .fix = To keep the objects, add a `moved` block for each instance, with the keys on both sides, as in `from = { $instance }`. If a call was only renamed, one block from its old `module.NAME` to the new one is enough.
moved-still-there = This moves `{ $from }` away, but the configuration still declares it.
    .fix = Remove the old block, or correct `from`.

## Module calls

module-branch = `module.{ $name }` follows `{ $branch }`, which looks like a branch and so can move.
    .fix = Set `?ref=` to a version tag or a commit.
module-configures-itself = `module.{ $module }` configures `{ $name }` itself, so the call cannot pass it one.
    .fix = Remove the module's `provider` block, and declare the need in its `required_providers`.
module-cycle = This call leads back to `{ $dir }`, so the module would call itself for ever.
    .fix = Point `source` at another folder, or remove the call.
module-folder-missing = The module's folder `{ $dir }` does not exist.
    .fix = Correct `source`, which is relative to the folder of this file.
module-missing-input = `module.{ $module }` needs a value for `{ $name }`.
    .fix = Add `{ $name } = …` to the call, or give the variable a `default`.
module-no-ref = `module.{ $name }` names no tag or commit, so it follows the default branch.
    .fix = Add `?ref=` and a version tag or a commit to `source`.
module-no-upper-bound = The `version` of `module.{ $name }` has no upper bound, and the lock file does not hold modules.
    .fix = Use `~>` or an exact version.
module-no-version = `module.{ $name }` has no `version`, so a fresh `init` takes the newest release.
    .fix = Add a `version` with `~>` or an exact version.
module-not-installed = `{ $module }` is not installed yet.
    .fix = Run `{ $command } init`.
module-own-provider = This called module has its own `provider` block for `{ $name }`, which would vanish along with the call.
    .fix = Move the block to the root, and pass the configuration in `providers`.
module-own-provider-repeated = A module that configures `{ $name }` itself cannot be under a call with `{ $argument }`.
    .fix = Move the `provider` block to the root, and pass the configuration in `providers`.
module-source-changed = The `source` of `{ $module }` has changed since it was installed.
    .fix = Run `{ $command } init`.
module-source-invalid = This `source` is not a local path, a registry address or a URL that the engine knows.
    .fix = Start a local path with `./` or `../`, or write `NAMESPACE/NAME/PROVIDER` for a registry module.
module-source-unknown = The value of `source` is not known, so the module was not read.
    .fix = Write a fixed string, or give a value to each variable that it uses.
module-unknown-input = `module.{ $module }` has no variable called `{ $name }`.
    .fix = Correct the name, or declare `variable "{ $name }"` in the module.
module-version-changed = `{ $module }` is installed at { $version }, which its `version` no longer allows.
    .fix = Run `{ $command } init -upgrade`.
module-version-on-source = Only a module from a registry takes `version`.
    .fix = Remove `version`; for a git source, put `?ref=TAG` in `source`.

## Variables

arguments-no-equals = A `-var` has no `=` in it.
    .fix = Write `-var NAME=VALUE`, or use `-var-file` for a file.
arguments-no-value = Nothing follows `-{ $option }`.
    .fix = Write `-var NAME=VALUE` or `-var-file=FILE`.
arguments-space = The `-var` for `{ $name }` has a space before its `=`.
    .fix = Write `-var { $name }=VALUE`, with no space around the `=`.
arguments-unsplittable = `{ $name }` cannot be split into arguments.
    .fix = Close every quote in it.
auto-tfvars-override = `{ $winner }` loads by itself and overrides the value of `{ $name }` in `{ $loser }`.
    .fix = Set it in one file only, or drop `.auto` from the file's name and pass it with `-var-file`.
tfvars-not-loaded = The engine does not load a file called `{ $name }` by itself.
    .fix = Rename it to `{ $intended }`, or pass it with `-var-file`.
variable-bad-default = The default of `var.{ $name }` is not valid: { $cause }.
    .fix = Give it a fixed default that fits the variable's `type` and `nullable`.
variable-file-missing = `-var-file` names `{ $path }`, which does not exist.
    .fix = Correct the path, which is relative to the root module's folder.
variable-invalid = The value of `var.{ $name }` from `{ $source }` is refused: { $cause }.
    .fix = Correct the value in `{ $source }`, since that is the one that wins.
variable-invalid-input = `{ $module }` refuses the value given for `{ $name }`: { $cause }.
    .fix = Change this argument, or the variable that feeds it.
variable-undeclared = `{ $source }` sets `{ $name }`, which the root module does not declare.
    .fix = Correct the name, or add `variable "{ $name }" {"{}"}` to the root module.

## Clauses that stand as $cause inside other messages

convert-in-attribute = in the attribute `{ $name }`, { $cause }
convert-in-element = in element { $index }, { $cause }
convert-mismatch = expected `{ $wanted }` but found `{ $found }`
convert-missing-attribute = the attribute `{ $name }` is missing
convert-no-common-type = the elements have no type in common
convert-not-bool = the text is neither `true` nor `false`
convert-not-number = the text is not a number
convert-tuple-length = expected { $wanted ->
        [one] 1 element
       *[other] { $wanted } elements
    } but found { $found }
eval-bad-argument = an argument is not valid
eval-branch-types = the two results of `? :` have no type in common
eval-in-function = in `{ $name }()`, { $cause }
eval-no-element = there is no such element or attribute
eval-no-functions = functions cannot be called here
eval-no-match = the pattern does not match
eval-no-names = names cannot be used here, and text needs double quotes
eval-not-iterable = `for` cannot go through a value of type `{ $found }`
eval-null = a value is `null` where one is needed
eval-repeated-key = `for` gives the same key twice
value-breaks-rule = its validation rule cannot be evaluated ({ $cause })
value-fails-rule = it fails validation
value-fails-rule-saying = it fails validation ("{ $message }")
value-not-expression = it does not parse as an expression ({ $cause })
value-not-nullable = it is `null` although `nullable = false`
version-invalid = `{ $text }` is not a version

## What could not be read. These follow a place, in problem-at.

installed-unreadable = `modules.json`, the record of installed modules, cannot be read.
    .fix = Delete `.terraform/modules` and run `init`.
limit-calls = There are more than { $limit } module calls, which is tflab's limit.
limit-chain = Indexes, heredocs or template directives are nested here past the parser's limit of 64 levels.
    .fix = { limit-operators.fix }
limit-operators = This expression has more than { $limit } operators, which is tflab's limit.
    .fix = Split it up with `locals`.
limit-nesting = This is nested more than { $limit } deep, which is tflab's limit.
limit-repeated-keys = The objects in this file repeat keys more often than tflab's limit for a file of its size.
    .fix = Keep only the last of each repeated key.
limit-resources = There are more than { $limit } resources and provider configurations, which is tflab's limit.
limit-size = This file is larger than tflab's limit of { $limit } MiB.
read-dangling = This is a link to nothing, or a file that has just been removed.
state-being-written = The engine is writing state just now.
state-cut-off = The state file ends too early.
    .fix = If no engine is running, restore it from its `.backup` file.
state-invalid = The state file is not valid at line { $line }, column { $column }.
    .fix = Undo any edit, or restore it from its `.backup` file.
state-not-utf8 = The state file is not UTF-8.
    .fix = Save it as UTF-8 (`>` in Windows PowerShell writes UTF-16).
state-provider = The state file holds a provider address that tflab cannot read.
state-version = This is not a state file of format version 4, the only one that tflab reads.
limit-tokens = This file has more than { $limit } names, values and signs, which is tflab's limit.
    .fix = Split it into several files.
related-more = more of this kind follow from here on, and are not listed
