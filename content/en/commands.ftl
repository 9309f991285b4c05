### What the commands print.

error = tflab: { $words }

## These may be followed by a colon and the system's own words, so they have no full stop.

archive-damaged = The archive is damaged or incomplete
backup-failed = No backup could be made, so nothing was changed
bundle-unusable = The bundle `{ $path }` cannot be used
cache-unknown = Set `TFLAB_CACHE_DIR`, since no cache folder could be found
folder-missing = There is no folder at `{ $path }`
hand-in-unreadable = `{ $path }` cannot be read as an archive from `tflab pack`
write-failed = Cannot write `{ $path }`

## What could not be read. Most of these follow a place, in problem-at.

git-unreadable = This git repository cannot be read.
    .fix = Run `git fsck` in it to see what is wrong.
read-failed = This cannot be read: { $cause }.
read-not-regular = This is not a regular file, and tflab reads no folder, pipe or device in place of one.
read-outside = This leads outside the workspace, and grading reads only what is inside.
    .fix = Keep the file itself in the workspace.
archive-escapes = The archive's entry `{ $name }` is a link, or lies outside where it belongs.
archive-too-large = The archive is past the limit of { $entries } entries or { $mib } MiB.
format-newer = `{ $path }` was written by a newer tflab. Update tflab to read it.
progress-damaged = `{ $path }` is damaged. Delete it and run `tflab start LAB --dir .` in the workspace; your work is kept.

## Labs and workspaces

hint-heading = Hint { $number } of { $total }
home-unknown = Your home folder is not known. Set `HOME`, or name a folder with `--dir`.
lab-finished = ✓ Every step passes. The lab is finished.
lab-folder-invalid = `{ $path }` is not a lab's folder: it has no `lab.hcl`.
lab-minutes = about { $minutes } min
lab-needs-program = This lab needs `{ $program }`. Install it, and make sure that it is on `PATH`.
lab-not-named = No lab is named, and this is not a lab's workspace. Name one of: { $known }.
lab-too-large = The lab in `{ $path }` is past the limit of 2000 files, or of 16 MiB for one file.
list-footer = `tflab start LAB` starts or resumes a lab.
not-a-workspace = `{ $path }` is not a lab's workspace. Go to one, name one with `--dir`, or make one with `tflab start LAB`.
shell-entered = This shell is set up for { $lab }, with { $engine }. Type `exit` to leave.
starter-progress = Setting up the starter files…
step-out-of-range = There is no such step: this lab has { $total ->
        [one] only step 1
       *[other] steps 1 to { $total }
    }.
workspace-in-use = Another tflab is changing `{ $path }`. Wait for it to finish, then try again.
workspace-is-home = `{ $path }` is your home folder, or holds it. Give the lab a folder of its own with `--dir`.
workspace-not-empty = `{ $path }` holds other files and no configuration. Name an empty or new folder with `--dir`.
workspace-of-other-lab = `{ $path }` is the workspace of `{ $lab }`. Name another folder with `--dir`.

## solve, reset and restore

backup-made = Your work is backed up in `{ $path }`
backup-progress = Backing up your work…
backup-too-large = `{ $path }` is too large to back up (the limit is { $entries } entries or { $mib } MiB), so nothing was changed. Move out what is not part of the lab.
backup-way-back = To bring it back: `{ $command }`
rebuild-done = ✓ Ready. Step { $number } is next.
replay-failed =
    `{ $command }` failed:
    { $output }
replay-succeeded = `{ $command }` succeeded, but the lab expects it to fail.
replay-text-missing = The lab's edit of `{ $path }` did not find `{ $text }`.
restore-done = ✓ The backup `{ $name }` is restored.
restore-none = This workspace has no backups.
restore-unknown = There is no backup called `{ $name }`. `tflab restore` lists them.
solve-nothing = { $number ->
        [one] Step 1 already passes
       *[other] Steps 1 to { $number } already pass
    }, so nothing was changed.
solve-progress = Playing step { $number }: { $title }

## inspect, explain, class and pack

board-stuck = Where most are stuck
explain-unknown = There is no finding called `{ $code }`. Did you mean `{ $nearest }`? `tflab explain` lists them all.
inspect-explain = For more: `tflab explain { $code }`
inspect-no-configuration = `{ $path }` has no configuration files that { $engine } reads. Name the folder of a root module.
pack-done = Packed { $kib } KiB, state included. Hand in this file:
read-as-default = read as { $engine } (the default)
read-as-lock = read as { $engine } (from the lock file)
read-as-named = read as { $engine } (as asked)
read-as-path = read as { $engine } (found on `PATH`)

## Installing

bundle-done = The bundle is ready. On each offline machine, run `tflab bundle --install { $name }`.
bundle-installed = ✓ The bundle is installed. Its labs now work offline.
bundle-lacks = The bundle `{ $path }` does not hold { $what }. Make a new one with `tflab bundle`, or drop `--bundle` and `TFLAB_BUNDLE` to download it.
bundle-platform = It was made for { $theirs }, and this machine is { $ours }. Run `tflab bundle` on a machine of this kind.
bundle-writing = Writing { $path }…
checksum-wrong = `{ $name }` does not have the expected SHA-256, so it was not installed. Get a fresh copy.
engine-missing = `{ $name }` was not found, or is not OpenTofu or Terraform. Install it, or give `--engine` one of `tofu`, `terraform` or a path.
engine-unsupported = The labs are written for OpenTofu 1.9 to 1.11 and Terraform 1.15, not { $engine }. Drop `--engine` and `TFLAB_ENGINE` to let tflab choose.
install-command-failed = `{ $name }` failed: { $output }
install-engine-advice = Put OpenTofu { $version } on `PATH` as `tofu`, or install `micromamba` and try again. With no network, pass `--bundle FILE`, made by `tflab bundle` on another machine.
install-failed =
    { $what } could not be installed.
    { $causes }
    { $advice }
install-no-conda = None of `micromamba`, `mamba` and `conda` is on `PATH`.
install-no-release = tflab knows of no OpenTofu release for { $platform }.
install-progress = Installing { $what }…
install-provider-advice = Install `micromamba` and try again. With no network, pass `--mirror DIR` with a provider mirror that holds { $what }, or `--bundle FILE`, made by `tflab bundle` on another machine.
mirror-lacks = The mirror `{ $path }` has no `{ $provider }` { $version } for { $platform }. Add it with `tofu providers mirror`, or drop `--mirror` and `TFLAB_MIRROR`.

## doctor

doctor-cache = Cache: `{ $path }`
doctor-cache-unwritable = The cache `{ $path }` cannot be written: { $cause }. Set `TFLAB_CACHE_DIR` to a folder of your own.
doctor-engine = Engine: { $engine } at `{ $path }`
doctor-engine-later = Engine: { $engine } will be installed when a lab first needs it.
doctor-lab-later = { $lab }: its providers will be installed when it first starts.
doctor-lab-needs = { $lab }: it needs `{ $program }`, which is not on `PATH`.
doctor-lab-ready = { $lab }: its providers are installed.
doctor-no-tmux = `tmux` is not on `PATH`. Only `--tmux` needs it, and two terminals work as well.
doctor-shell = This shell is in the environment of { $lab }.
doctor-shell-outside = This shell is outside the lab's environment. Paste `{ $line }` into it.
doctor-source-conda = Packages: from conda-forge, through `{ $path }`
doctor-source-named = Packages: from `{ $path }`
doctor-source-release = Packages: from OpenTofu's release and registry, since `micromamba`, `mamba` and `conda` are not on `PATH`.
doctor-source-release-only = Packages: from OpenTofu's release and registry, as asked.
doctor-tmux = `tmux` is installed.

## lab new and lab verify

lab-bad-name = `{ $name }` cannot name a lab. Start with a letter or digit, and use only letters, digits, `-` and `_`.
lab-created = ✓ Created `{ $name }/`. Edit its `lab.hcl`, then prove it with `tflab lab verify ./{ $name }`.
verify-hints = `{ $path }` does not have as many hints as the English text.
verify-incomplete = `{ $path }` needs a task, a `## Hint`, a `## Done`, and a paragraph on failure under each check.
verify-language = `{ $path }` is missing. A lab needs its texts in both English and Japanese.
verify-mistake = mistake { $name }
verify-not-passed = After the solution, the check `{ $check }` of step { $number } does not pass: { $detail }
verify-other-message = The check does not give this mistake's message. Its status is `{ $status }`: { $detail }
verify-passes-early = The step passes before its solution is played.
verify-starter = The starter could not be played
verify-step = step { $number } { $id }
verify-stopped = the proof could not go on
verify-tally = { $passed } passed, { $failed } failed
verify-texts = texts in both languages
verify-unfilled = The message has a placeholder that was not filled in: { $detail }
