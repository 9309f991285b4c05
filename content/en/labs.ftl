### What checks say to learners, and what a lab's files say to its author.

## Checks

check-engine-busy = Waiting for your engine command to finish…
check-pending = Running a plan…
check-unknown = This depends on a value that tflab cannot work out. Try writing the value more directly.
check-waiting = Runs once the step's other checks pass.
file-empty = `{ $path }` has no answers in it yet.
file-missing = `{ $path }` does not exist yet.
lock-file-missing = `{ $path }` does not exist yet. Run `{ $command } init`.
root-missing = There is no configuration in `{ $dir }` yet.
state-missing = There is no state in `{ $path }` yet. Run `{ $command } apply`.
outside-environment = `{ $path }` holds `{ $provider }` { $version }, which the lab's mirror lacks, so your shell is outside the lab's environment. Paste `{ $line }` into it, then delete that lock file and run `{ $command } init` again.

## Answer files and saved errors

answer-line-wrong = Line { $line } of `{ $path }` is not one of the answers.
answer-lines-missing = `{ $path }` is right so far, but { $count ->
        [one] 1 line is
       *[other] { $count } lines are
    } missing.
answer-row-blank = The row `{ $key }` in `{ $path }` has no answer yet.
answer-row-long = The row `{ $key }` in `{ $path }` holds more than its answer. Put any note on a line of its own that starts with `#`.
answer-row-order = `{ $key }` is in `{ $path }`, but not at the start of its row. Put the name first, then the answer.
answer-row-missing = `{ $path }` has no row for `{ $key }`. Add one.
answer-row-twice = `{ $path }` gives different answers for `{ $key }`. Keep one row.
answer-row-wrong = The answer for `{ $key }` in `{ $path }` is not right yet.
saved-empty = `{ $path }` is empty. Errors go to stderr: add `2>&1` after `> { $path }`.
saved-no-error = `{ $path }` has progress lines only. Errors go to stderr: add `2>&1`.
saved-success = `{ $path }` shows a run that succeeded. Make the change that causes the error, then save the output again.

## Plans

plan-broke-down = The engine could not carry out the plan: { $summary }. Try `tflab doctor`.
plan-died = The engine exited with status { $code } before the plan was done. Run the plan yourself to see why.
plan-has-changes = The plan still has { $count ->
        [one] 1 change: { $changes }
        [2] 2 changes: { $changes }
        [3] 3 changes: { $changes }
       *[other] { $count } changes: { $changes }, …
    }. Run `{ $command } plan` in `{ $dir }` to see why.
plan-killed = The engine was ended by a signal before the plan was done. Try again.
plan-not-allowed = tflab runs no plan with `{ $what }` in the configuration, because a plan can run programs or reach the network.
    .fix = The lab does not need it, so take it out.
plan-not-started = The plan could not be started: { $cause }
plan-outdated = The files kept changing while the plan ran. Check again once they are still.
plan-outputs-differ = The plan changes no resource, but state is not up to date. Run `{ $command } apply` in `{ $dir }`.
plan-refused = The plan fails: { $summary }. Run `{ $command } plan` in `{ $dir }` for the details.
plan-timeout = The plan took more than { $seconds ->
        [one] 1 second
       *[other] { $seconds } seconds
    }. Allow more with `--timeout` or `TFLAB_TIMEOUT`.
plan-workspace-empty = The engine's workspace `{ $name }` is selected, and has no state to plan against.
    .fix = Apply in it first, or go back with `workspace select default`.

## For authors

lab-unknown = There is no lab called `{ $name }`. Name a lab's folder, or one of: { $known }.
manifest-action = Expected a list of `copy(name)`, `write(path, text)`, `edit(path, old, new)`, `remove(path)`, `run(command)`, `refused(command)` or, in a mistake, `solution()`, with fixed strings and paths inside the workspace.
manifest-file-missing = The lab needs this file, and it does not exist.
manifest-needs-block = At least one `{ $kind }` block is needed here.
manifest-outside = This path must be relative, and stay inside the workspace.
manifest-overlay = `copy("{ $name }")` needs files in the lab's `files/{ $name }/` folder.
manifest-plan-in-local = A local cannot read a plan. Read it in the check itself.
manifest-undeclared = `{ $name }` is neither declared in this lab nor built in.
manifest-unknown = `{ $name }` does not belong here. This block takes: { $known }.
manifest-value = `{ $name }` must be a fixed value like this: `{ $wanted }`.
text-missing-heading = This file needs the heading `{ $heading }`, with text under it.
text-no-title = This file must start with a title: `# …`.
text-stray-heading = The heading `{ $heading }` is not one that a step has. Use `## Hint`, `## Done`, `## Checks`, `### CHECK-ID` or `#### MISTAKE-ID`.
