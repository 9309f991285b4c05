### コマンドの出力。

error = tflab: { $words }

## 後ろにコロンとシステムのメッセージが続くことがあるので、句点を付けません。

archive-damaged = アーカイブが壊れているか、不完全です
backup-failed = バックアップを作成できなかったため、何も変更していません
bundle-unusable = バンドル `{ $path }` を使用できません
cache-unknown = キャッシュの場所がわからないため、`TFLAB_CACHE_DIR` を設定してください
folder-missing = フォルダー `{ $path }` がありません
hand-in-unreadable = `{ $path }` を `tflab pack` のアーカイブとして読み込めません
write-failed = `{ $path }` に書き込めません

## 読み込めなかったもの。多くは problem-at で場所の後ろに続きます。

git-unreadable = この Git リポジトリを読み込めません。
    .fix = リポジトリで `git fsck` を実行して、原因を確認してください。
read-failed = 読み込めません（{ $cause }）。
read-not-regular = 通常のファイルではありません。フォルダー、パイプ、デバイスはファイルとして読み込みません。
read-outside = ワークスペースの外を指しています。採点で読み込むのはワークスペースの中だけです。
    .fix = ファイルの実体をワークスペース内に置いてください。
archive-escapes = アーカイブ内の `{ $name }` は、リンクであるか、所定の場所の外を指しています。
archive-too-large = アーカイブが上限（{ $entries } 項目、{ $mib } MiB）を超えています。
format-newer = `{ $path }` は、より新しい tflab で作成されています。tflab を更新してください。
progress-damaged = `{ $path }` が壊れています。削除してから、ワークスペースで `tflab start LAB --dir .` を実行してください。作業内容は残ります。

## ラボとワークスペース

hint-heading = ヒント { $number }/{ $total }
home-unknown = ホームディレクトリがわかりません。`HOME` を設定するか、`--dir` でフォルダーを指定してください。
lab-finished = ✓ すべてのステップに合格しました。このラボは完了です。
lab-folder-invalid = `{ $path }` には `lab.hcl` がないため、ラボとして読み込めません。
lab-minutes = 約 { $minutes } 分
lab-needs-program = このラボには `{ $program }` が必要です。インストールして、`PATH` を通してください。
lab-not-named = ラボの指定がなく、ここはラボのワークスペースでもありません。次のいずれかを指定してください: { $known }
lab-too-large = `{ $path }` のラボが上限（2000 ファイル、1 ファイルあたり 16 MiB）を超えています。
list-footer = `tflab start LAB` でラボを開始・再開できます。
not-a-workspace = `{ $path }` はラボのワークスペースではありません。ワークスペースに移動するか、`--dir` で指定するか、`tflab start LAB` で作成してください。
shell-entered = { $lab } 用のシェルです（{ $engine }）。`exit` で終了します。
starter-progress = 初期ファイルを準備しています…
step-out-of-range = そのステップはありません。このラボは全 { $total } ステップです。
workspace-in-use = 別の tflab が `{ $path }` を変更しています。終わってから、もう一度実行してください。
workspace-is-home = `{ $path }` はホームディレクトリか、その上位です。`--dir` でラボ専用のフォルダーを指定してください。
workspace-not-empty = `{ $path }` には構成ファイルがなく、ほかのファイルがあります。`--dir` で空のフォルダーか新しいフォルダーを指定してください。
workspace-of-other-lab = `{ $path }` は `{ $lab }` のワークスペースです。`--dir` で別のフォルダーを指定してください。

## solve、reset、restore

backup-made = 作業内容のバックアップ: `{ $path }`
backup-progress = 作業内容をバックアップしています…
backup-too-large = `{ $path }` がバックアップの上限（{ $entries } 項目、{ $mib } MiB）を超えているため、何も変更していません。ラボに関係のないファイルを移動してください。
backup-way-back = 元に戻すには: `{ $command }`
rebuild-done = ✓ 準備ができました。次はステップ { $number } です。
replay-failed =
    `{ $command }` が失敗しました:
    { $output }
replay-succeeded = 失敗するはずの `{ $command }` が成功しました。
replay-text-missing = ラボが書き換える `{ $text }` が、`{ $path }` に見つかりません。
restore-done = ✓ バックアップ `{ $name }` を復元しました。
restore-none = このワークスペースにバックアップはありません。
restore-unknown = `{ $name }` というバックアップはありません。`tflab restore` で一覧を確認できます。
solve-nothing = ステップ { $number } まですでに合格しているため、何も変更していません。
solve-progress = ステップ { $number } を実行しています: { $title }

## inspect、explain、class、pack

board-stuck = つまずいている人が多いチェック
explain-unknown = `{ $code }` という指摘はありません。`{ $nearest }` の間違いではありませんか。`tflab explain` で一覧を確認できます。
inspect-explain = 詳細: `tflab explain { $code }`
inspect-no-configuration = `{ $path }` には、{ $engine } が読み込む構成ファイルがありません。ルートモジュールのフォルダーを指定してください。
pack-done = state を含めて { $kib } KiB にまとめました。次のファイルを提出してください:
read-as-default = { $engine } として解析（デフォルト）
read-as-lock = { $engine } として解析（ロックファイルから判断）
read-as-named = { $engine } として解析（指定による）
read-as-path = { $engine } として解析（`PATH` から検出）

## インストール

bundle-done = バンドルを作成しました。オフラインの各マシンで `tflab bundle --install { $name }` を実行してください。
bundle-installed = ✓ バンドルをインストールしました。対象のラボはオフラインで使えます。
bundle-lacks = バンドル `{ $path }` に { $what } が含まれていません。`tflab bundle` で作り直すか、`--bundle` と `TFLAB_BUNDLE` を外してダウンロードしてください。
bundle-platform = { $theirs } 用のバンドルですが、このマシンは { $ours } です。同じプラットフォームのマシンで `tflab bundle` を実行してください。
bundle-writing = { $path } を書き出しています…
checksum-wrong = `{ $name }` の SHA-256 が一致しないため、インストールしていません。入手し直してください。
engine-missing = `{ $name }` が見つからないか、OpenTofu でも Terraform でもありません。インストールするか、`--engine` に `tofu`、`terraform`、パスのいずれかを指定してください。
engine-unsupported = ラボの対象は OpenTofu 1.9 から 1.11 と Terraform 1.15 で、{ $engine } は対象外です。`--engine` と `TFLAB_ENGINE` を外すと、tflab がエンジンを選びます。
install-command-failed = `{ $name }` が失敗しました: { $output }
install-engine-advice = OpenTofu { $version } を `tofu` として `PATH` に置くか、`micromamba` をインストールして、もう一度実行してください。オフラインの場合は、別のマシンの `tflab bundle` で作成したファイルを `--bundle FILE` で指定してください。
install-failed =
    { $what } をインストールできませんでした。
    { $causes }
    { $advice }
install-no-conda = `micromamba`、`mamba`、`conda` のどれも `PATH` にありません。
install-no-release = { $platform } 用の OpenTofu のリリースは、tflab に登録されていません。
install-progress = { $what } をインストールしています…
install-provider-advice = `micromamba` をインストールして、もう一度実行してください。オフラインの場合は、{ $what } を含むプロバイダーミラーを `--mirror DIR` で指定するか、別のマシンの `tflab bundle` で作成したファイルを `--bundle FILE` で指定してください。
mirror-lacks = ミラー `{ $path }` に、{ $platform } 用の `{ $provider }` { $version } がありません。`tofu providers mirror` で追加するか、`--mirror` と `TFLAB_MIRROR` を外してください。

## doctor

doctor-cache = キャッシュ: `{ $path }`
doctor-cache-unwritable = キャッシュ `{ $path }` に書き込めません（{ $cause }）。`TFLAB_CACHE_DIR` に書き込めるフォルダーを設定してください。
doctor-engine = エンジン: { $engine }（`{ $path }`）
doctor-engine-later = エンジン: ラボで必要になったときに { $engine } をインストールします。
doctor-lab-later = { $lab }: プロバイダーは初回の開始時にインストールします。
doctor-lab-needs = { $lab }: 必要な `{ $program }` が `PATH` にありません。
doctor-lab-ready = { $lab }: プロバイダーはインストール済みです。
doctor-no-tmux = `tmux` が `PATH` にありません。必要なのは `--tmux` を使うときだけで、ターミナルを 2 つ開いても進められます。
doctor-shell = このシェルは { $lab } の環境に入っています。
doctor-shell-outside = このシェルはラボの環境に入っていません。`{ $line }` を貼り付けてください。
doctor-source-conda = パッケージの取得元: conda-forge（`{ $path }` を使用）
doctor-source-named = パッケージの取得元: `{ $path }`
doctor-source-release = パッケージの取得元: OpenTofu のリリースとレジストリ（`micromamba`、`mamba`、`conda` が `PATH` にないため）
doctor-source-release-only = パッケージの取得元: OpenTofu のリリースとレジストリ（指定のとおり）
doctor-tmux = `tmux` はインストール済みです。

## lab new と lab verify

lab-bad-name = `{ $name }` はラボの名前に使えません。文字か数字で始め、文字、数字、`-`、`_` だけを使ってください。
lab-created = ✓ `{ $name }/` を作成しました。`lab.hcl` を編集し、`tflab lab verify ./{ $name }` で検証してください。
verify-hints = `{ $path }` のヒントの数が、英語版と異なります。
verify-incomplete = `{ $path }` には、課題、`## Hint`、`## Done` と、各チェックの不合格時の説明が必要です。
verify-language = `{ $path }` がありません。ラボには英語と日本語の両方のテキストが必要です。
verify-mistake = 誤答 { $name }
verify-not-passed = 解答を実行しても、ステップ { $number } のチェック `{ $check }` に合格しません: { $detail }
verify-other-message = この誤答用のメッセージが表示されません。チェックの状態は `{ $status }` です: { $detail }
verify-passes-early = 解答を実行する前から、このステップに合格しています。
verify-starter = 初期ファイルを準備できませんでした
verify-step = ステップ { $number } { $id }
verify-stopped = 検証を続行できません
verify-tally = 成功 { $passed } 件、失敗 { $failed } 件
verify-texts = 両言語のテキスト
verify-unfilled = メッセージに未展開のプレースホルダーが残っています: { $detail }
