### The panels and the class board. A panel may be only 38 columns wide, so keep these short.

panel-providers = Providers
panel-versions = Versions
panel-variables = Variables
panel-findings = Findings
filter-no-match = Nothing matches the filter.

## Providers

providers-drifted = state ✗
providers-drifted-count = state ✗ { $count }
providers-implied = no block
providers-inherited = inherited
providers-leftovers = Only in state: { $count }
providers-none = No providers yet.
providers-not-recorded = not in state
providers-recorded = state ✓
providers-recorded-count = { $count } in state
providers-resource-count = { $count ->
        [one] 1 resource
       *[other] { $count } resources
    }
providers-state-says = state has `{ $configuration }`
providers-unread = { $count ->
        [one] 1 module
       *[other] { $count } modules
    } not read
providers-unresolved = No configuration found
providers-unused = no resource uses it
state-encrypted = State is encrypted, and is not read.
state-remote = State is in the `{ $backend }` backend, and is not read.
state-unknown = State is not read: its place is unknown.
state-workspace = Workspace `{ $name }`: `{ $path }`

## Versions

versions-clashes = clashes
versions-engine = engine
versions-lock = lock
versions-mirror = mirror
versions-none = No providers to install.
versions-places = { $count ->
        [one] 1 place
       *[other] { $count } places
    }
versions-shuts-out-engine = shuts out the engine
versions-shuts-out-lock = shuts out the lock
versions-state-only = only state needs it
versions-unconstrained = any version
core-admitted = ✓ allowed
core-excluded = ✗ not allowed
core-unconstrained = no `required_version`
core-unknown = version unknown
init-conflict = init fails. No version can meet them all.
init-fails-upgrade-unknown = init fails. Try init -upgrade.
init-keeps = init keeps { $version }.
init-keeps-best = init keeps { $version }. So does init -upgrade.
init-keeps-upgrade-selects = init keeps { $version }. init -upgrade selects { $newer }.
init-needs-upgrade = init fails. init -upgrade selects { $version }.
init-no-match = init fails. The mirror has no match.
init-selects = init selects { $version }.
init-unknown-incomplete = Some files are not read, so what init does is unknown.
init-unknown-locked = init keeps { $version } if the registry has it.
init-unknown-registry = init asks the registry for the newest match.

## Variables

variables-command-line = command line
variables-environment = `TF_VAR_` values come from tflab's own environment, not the other pane's. Press `:` to try others.
variables-environment-printed = `TF_VAR_` values come from this shell.
variables-hidden = (hidden)
variables-in-environment = environment
variables-line = line { $line }
variables-no-rule = no rule
variables-none = The root module has no variables.
variables-not-loaded = not loaded: needs -var-file
variables-refused = refused
variables-unchecked = not checked
variables-unknown = (unknown)
variables-unreadable = not a valid value
variables-unset = no value
variables-valid = ✓ valid
variables-what-if = what-if

## Findings

findings-fix = fix:
findings-none = ✓ No errors or warnings.
findings-notes = { $count ->
        [one] 1 note
       *[other] { $count } notes
    }
findings-notes-hidden = { $count ->
        [one] 1 note ({ $codes }). `--notes` shows it.
       *[other] { $count } notes ({ $codes }). `--notes` shows them.
    }
findings-tally = { $errors ->
        [one] 1 error
       *[other] { $errors } errors
    }, { $warnings ->
        [one] 1 warning
       *[other] { $warnings } warnings
    }, { $notes ->
        [one] 1 note
       *[other] { $notes } notes
    }.
findings-unread = Not read: { $problem }

## The class board

board-learner = learner
board-passed = passed
board-step = step { $number }
