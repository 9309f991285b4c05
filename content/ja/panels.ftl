### パネルとクラスの一覧。パネルの幅は 38 桁のこともあるので、短く書きます。

panel-providers = プロバイダー
panel-versions = バージョン
panel-variables = 変数
panel-findings = 指摘
filter-no-match = 一致する項目はありません。

## プロバイダー

providers-drifted = state ✗
providers-drifted-count = state ✗ { $count }
providers-implied = ブロックなし
providers-inherited = 継承
providers-leftovers = state にのみ存在: { $count } 件
providers-none = プロバイダーはまだありません。
providers-not-recorded = state になし
providers-recorded = state ✓
providers-recorded-count = state に { $count } 件
providers-resource-count = リソース { $count } 件
providers-state-says = state では `{ $configuration }`
providers-unread = 未読み込みのモジュール { $count } 件
providers-unresolved = 設定が見つかりません
providers-unused = 使うリソースなし
state-encrypted = state は暗号化されているため、読み込みません。
state-remote = state は `{ $backend }` バックエンドにあるため、読み込みません。
state-unknown = state は場所が不明なため、読み込みません。
state-workspace = ワークスペース `{ $name }`: `{ $path }`

## バージョン

versions-clashes = 競合
versions-engine = エンジン
versions-lock = ロック
versions-mirror = ミラー
versions-none = 必要なプロバイダーはありません。
versions-places = { $count } か所
versions-shuts-out-engine = エンジンが範囲外
versions-shuts-out-lock = ロックが範囲外
versions-state-only = state でのみ必要
versions-unconstrained = 制約なし
core-admitted = ✓ 範囲内
core-excluded = ✗ 範囲外
core-unconstrained = `required_version` なし
core-unknown = バージョン不明
init-conflict = init は失敗します。制約が両立しません。
init-fails-upgrade-unknown = init は失敗します。init -upgrade を試してください。
init-keeps = init は { $version } を維持します。
init-keeps-best = init も init -upgrade も { $version } のままです。
init-keeps-upgrade-selects = init は { $version } を維持し、init -upgrade は { $newer } を選びます。
init-needs-upgrade = init は失敗します。init -upgrade は { $version } を選びます。
init-no-match = init は失敗します。ミラーに該当する版がありません。
init-selects = init は { $version } を選びます。
init-unknown-incomplete = 未読み込みのファイルがあり、init の結果は不明です。
init-unknown-locked = レジストリにあれば、init は { $version } を維持します。
init-unknown-registry = init は制約に合う最新版をレジストリで探します。

## 変数

variables-command-line = コマンドライン
variables-environment = `TF_VAR_` の値は、隣のペインではなく tflab 自身の環境変数です。`:` で別の値を試せます。
variables-environment-printed = `TF_VAR_` の値は、このシェルの環境変数です。
variables-hidden = （非表示）
variables-in-environment = 環境変数
variables-line = { $line } 行目
variables-no-rule = ルールなし
variables-none = ルートモジュールに変数はありません。
variables-not-loaded = 未読み込み: -var-file が必要
variables-refused = 無効な値
variables-unchecked = 未検証
variables-unknown = （不明）
variables-unreadable = 解釈できない値
variables-unset = 値なし
variables-valid = ✓ 有効
variables-what-if = お試し

## 指摘

findings-fix = 対処:
findings-none = ✓ エラーも警告もありません。
findings-notes = 補足 { $count } 件
findings-notes-hidden = 補足 { $count } 件（{ $codes }）。`--notes` で表示します。
findings-tally = エラー { $errors } 件、警告 { $warnings } 件、補足 { $notes } 件。
findings-unread = 未読み込み: { $problem }

## クラスの一覧

board-learner = 受講者
board-passed = 合格
board-step = ステップ { $number }
