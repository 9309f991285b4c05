### 指摘と、ルートモジュールの読み込み中に起きる問題。
### 指摘は原因を 1 文で述べ、対処を `.fix` に 1 文で書きます。バッククォートはコードを表します。

problem-at = { $place }: { $cause }
severity-error = エラー
severity-warning = 警告
severity-note = 補足

## 指摘に関係するほかの場所のラベル

related-call = モジュールの呼び出し
related-constraint = `{ $constraint }` を要求
related-declared = ここで宣言
related-locked = ここでロック
related-other-requirement = もう一方の要件
related-overridden = 上書きされる値
related-rule = 検証ルール
related-same-configuration = ここでも渡しています
related-spare = どのモジュールにも渡していません

## 構文エラー

syntax-block-body = ブロック本体の書き方が正しくありません。
    .fix = ブロックの 1 行目に `{"{"}` を置き、引数を 1 行に 1 つずつ書いて、`{"}"}` で閉じてください。
syntax-character = ここに `{ $character }` は書けません。
    .fix = 削除するか、文字列の中に入れてください。
syntax-curly-quote = 曲がった引用符（スマートクォート）は、引用符として扱われません。
    .fix = 半角の `"` で入力し直してください。
syntax-end-of-line = ここで行が終わるはずですが、続きがあります。
    .fix = 引数は末尾にカンマを付けずに 1 行に 1 つずつ書き、文字列は引用符で囲んでください。
syntax-escape = このバックスラッシュは、有効なエスケープになっていません。
    .fix = バックスラッシュは `\\` と書くか、パスなら `/` を使ってください。
syntax-expression = 式として正しくありません。
    .fix = 値、カンマ、引用符が抜けていないか確認してください。
syntax-heredoc-at-end = ヒアドキュメントの終了マーカーの直後でファイルが終わっています。
    .fix = マーカーの後ろに改行を入れてください。
syntax-heredoc-start = `<<` の後ろにはマーカーを書き、すぐに改行する必要があります。
    .fix = `<<EOT` または `<<-EOT` と書き、本文は次の行から始めてください。
syntax-invisible = ここに見えない文字（{ $code }）があります。
    .fix = 削除して、必要なら半角スペースを入力してください。
syntax-json = JSON として正しくありません（{ $detail }）。
    .fix = カンマ、引用符、括弧を確認してください（JSON ではコメントも末尾のカンマも使えません）。
syntax-json-bom = この JSON ファイルの先頭に BOM が付いています。
    .fix = BOM なしの UTF-8 で保存してください。
syntax-json-object = ここには JSON のオブジェクトが必要です。
    .fix = `{"{"} "name": … {"}"}` の形で書いてください。
syntax-merge-conflict = マージのコンフリクトマーカーが残っています。
    .fix = 必要な行を残し、`<<<<<<<`、`=======`、`>>>>>>>` の行を削除してください。
syntax-no-value = `=` の後ろに値がありません。
    .fix = 値は `=` と同じ行から書き始めてください。
syntax-not-utf8 = 文字コードが UTF-8 ではありません（Shift_JIS など）。
    .fix = ファイルを UTF-8 で保存してください。
syntax-other = 構文を解析できません（{ $detail }）。
    .fix = この行と直前の行の引用符、括弧、カンマを確認してください。
syntax-set-twice = `{ $name }` が 2 回設定されています。
    .fix = どちらか一方だけを残してください。
syntax-single-quote = シングルクォートやバッククォートでは文字列になりません。
    .fix = ダブルクォートで `"…"` のように囲んでください。
syntax-structure = 引数としてもブロックとしても読めません。
    .fix = 引数は `name = value`、ブロックは `name {"{"} … {"}"}` の形で書いてください。
syntax-unclosed = この `{ $opener }` が閉じられていません。
    .fix = 対応する `{ $closer }` を追加してください。
syntax-unclosed-string = 文字列が同じ行の中で閉じられていません。
    .fix = `"` で閉じるか、複数行ならヒアドキュメント（`<<EOT`）を使ってください。
syntax-unopened = この `{ $closer }` に対応する開き括弧がありません。
    .fix = 削除するか、開き括弧を追加してください。
syntax-utf16 = このファイルは UTF-16 ですが、エンジンが読めるのは UTF-8 だけです。
    .fix = UTF-8 で保存してください（Windows PowerShell の `>` は UTF-16 で書き出します）。
syntax-wide-character = `{ $character }` は全角文字です。
    .fix = 日本語入力をオフにして、半角で入力し直してください。
syntax-wide-space = ここに全角スペース（U+3000）があります。
    .fix = 半角スペースに置き換えてください。
tfvars-block = 変数ファイルに書けるのは値だけで、ブロックは書けません。
    .fix = ここには `name = value` の形で書き、`variable` ブロックは `.tf` ファイルに置いてください。

## ブロックの規則

block-backend-twice = state の保存先は、すでに `{ $first }` で指定されています。
    .fix = `backend` または `cloud` ブロックを 1 つだけ残してください。
block-bad-alias = `alias` には、文字か `_` で始まり、文字、数字、`_`、`-` だけからなる固定の名前が必要です。
    .fix = `alias = "west"` のように書いてください。
block-bad-local-name = `{ $name }` はプロバイダーのローカル名に使えません。
    .fix = 英小文字、数字と、その間の `-` だけを使い、アドレスは `source` に書いてください。
block-bad-name = `{ $name }` は名前に使えません。
    .fix = 文字か `_` で始め、文字、数字、`_`、`-` だけを使ってください。
block-bad-reference = プロバイダー設定への参照になっていません。
    .fix = `random.west` のように、`NAME` または `NAME.ALIAS` の形で書いてください。
block-bad-slot = この `configuration_aliases` には、`{ $name }` のエイリアスを引用符なしで並べる必要があります。
    .fix = `configuration_aliases = [{ $name }.west]` のように書いてください。
block-count-and-for-each = `count` と `for_each` は同時に使えません。
    .fix = どちらか一方だけを残してください。
block-labels = { $count ->
        [0] `{ $kind }` ブロックにラベルは付けられません。
       *[other] `{ $kind }` ブロックには、ラベルがちょうど { $count } つ必要です。
    }
    .fix = { $count ->
        [0] `{ $kind } {"{"} … {"}"}` の形で書いてください。
        [1] `{ $kind } "NAME" {"{"} … {"}"}` の形で書いてください。
       *[other] `{ $kind } "TYPE" "NAME" {"{"} … {"}"}` の形で書いてください。
    }
block-missing-argument = この `{ $kind }` ブロックに `{ $name }` がありません。
    .fix = `{ $name } = …` を追加してください。
block-moved-ends = `moved` ブロックには、`from` と `to` の両方にアドレスが必要です。
    .fix = `from = random_pet.old`、`to = random_pet.new` のように、引用符なしで書いてください。
block-needs-equals = `{ $name }` がブロックとして書かれていますが、ここにそのブロックは置けません。
    .fix = 引数なら、`{ $name } = {"{"} … {"}"}` のように `=` を付けてください。
block-no-base = オーバーライドの対象になる `{ $kind }` ブロック `{ $name }` が、通常のファイルにありません。
    .fix = 名前を直すか、ブロックを通常の `.tf` ファイルに移してください。
block-not-bool = `{ $name }` には `true` か `false` が必要です。
    .fix = 変数や関数を使わず、どちらかを直接書いてください。
block-not-in-override = オーバーライドファイルには `{ $kind }` ブロックを書けません。
    .fix = 通常の `.tf` ファイルに移してください。
block-outside-terraform = `required_providers` はトップレベルには書けません。
    .fix = `terraform {"{"} … {"}"}` ブロックの中に移してください。
block-override-validation = オーバーライドファイルには `validation` ブロックを書けません。
    .fix = 変数の元の宣言に移してください。
block-provider-twice = プロバイダー設定 `{ $name }` は、すでに `{ $first }` で宣言されています。
    .fix = このブロックに別の `alias` を付けるか、削除してください。
block-providers-not-map = `providers` にはマップを直接書く必要があります。
    .fix = `providers = {"{"} random = random.west {"}"}` のように書いてください。
block-requirements-twice = このモジュールの `required_providers` ブロックは、すでに `{ $first }` にあります。
    .fix = 内容をそちらのブロックにまとめてください。
block-reserved-name = `{ $name }` は `module` ブロックの予約語なので、変数名には使えません。
    .fix = 別の名前に変えてください。
block-rule-elsewhere = この条件は、検証する変数 `var.{ $name }` を参照していません。
    .fix = 条件の中の変数名を確認するか、ルールを対象の変数に移してください。
block-stray-argument = 引数 `{ $name }` がブロックの外にあります。
    .fix = ブロックの中に移すか、変数の値なら `.tfvars` ファイルに書いてください。
block-twice = `{ $kind }` の `{ $name }` は、すでに `{ $first }` で宣言されています。
    .fix = どちらかの名前を変えるか、削除してください。
block-unknown = `{ $kind }` という種類のブロックはありません。
    .fix = つづりと、ほかのブロックの中に書くものでないかを確認してください。
block-unknown-argument = `{ $kind }` に `{ $name }` は指定できません。
    .fix = つづりを直すか、削除してください。
meta-provider-on-call = モジュールの呼び出しでは、`provider` ではなくマップの `providers` を使います。
    .fix = `providers = {"{"} NAME = NAME.ALIAS {"}"}` の形で書いてください。
meta-providers-on-resource = リソースでは、マップの `providers` ではなく `provider` を使います。
    .fix = `provider = NAME.ALIAS` の形で書いてください。
type-bad-default = この `optional()` のデフォルト値が型に合いません（{ $cause }）。
    .fix = デフォルト値か型を直してください。
type-invalid = 型として正しくありません。
    .fix = `string`、`number`、`bool`、`any`、`list(…)`、`set(…)`、`map(…)`、`tuple([…])`、`object({"{"}…{"}"})` のいずれかを使ってください。
type-quoted-name = オブジェクト型の属性名は引用符で囲めません。
    .fix = `object({"{"} name = string {"}"})` のように、引用符を外してください。
type-quoted = 型は引用符で囲めません。
    .fix = `type = string` や `type = list(string)` のように、引用符を外してください。

## バージョン制約、ソース、ロックファイル

constraint-comma = `{ $term }` の条件の間にカンマがありません。
    .fix = `>= 3.8, < 4.0` のように区切ってください。
constraint-conflict = `{ $first }` と `{ $second }` の両方を満たす `{ $provider }` のバージョンはありません。
    .fix = プロバイダーのバージョンは全モジュールで共通なので、どちらかの制約を緩めてください。
constraint-conflict-alone = `{ $constraint }` を満たす `{ $provider }` のバージョンはありません。
    .fix = カンマは「かつ」の意味なので、すべての条件を同時に満たせるように直してください。
constraint-core-prerelease = `required_version` にプレリリース版は指定できません。
    .fix = `-beta1` などの接尾辞を削除してください。
constraint-not-text = ここには固定の文字列が必要です。
    .fix = 変数や関数を使わず、ダブルクォートで囲んで書いてください。
constraint-spaces = `{ $term }` の演算子の後ろに余分な空白があります。
    .fix = `>= 3.8` のように、スペースは 1 つまでにしてください。
constraint-term = `{ $term }` はバージョン制約として正しくありません。
    .fix = `~> 3.8` のように、`=`、`!=`、`>`、`>=`、`<`、`<=`、`~>` のいずれかに続けてバージョンを書いてください。
constraint-v-prefix = `{ $term }` のバージョンの先頭に `v` は付けられません。
    .fix = `v` を削除してください。
source-invalid = `{ $source }` はプロバイダーのソースとして正しくありません。
    .fix = `hashicorp/random` のように、`NAMESPACE/TYPE` または `HOST/NAMESPACE/TYPE` の形で書いてください。
source-prefixed = `{ $source }` のプロバイダー名を `terraform-` で始めることはできません。
    .fix = リポジトリ名の接頭辞を外してください（`terraform-provider-random` なら `random` です）。
core-version = { $engine } は `required_version = "{ $constraint }"` を満たしていません。
    .fix = 制約を変えるか、制約を満たすバージョンのエンジンを使ってください。
exact-pin = `{ $constraint }` は `{ $provider }` を 1 つのバージョンに固定しています。
    .fix = `~>` や `>=` で範囲を指定し、バージョンの固定はロックファイルに任せてください。
lock-ignored = `{ $pattern }` によってロックファイルが Git の管理から外れるため、人によってプロバイダーのバージョンが変わるおそれがあります。
    .fix = このパターンを狭めるか削除して、`.terraform.lock.hcl` をコミットしてください。
lock-mismatch = ロックファイルの `{ $provider }` { $version } は、`{ $constraint }` を満たしていません。
    .fix = `{ $command } init -upgrade` を実行するか、{ $version } を許可するように制約を変えてください。
lock-mismatch-no-other = { lock-mismatch }
    .fix = { $version } を許可するように制約を変えてください。条件に合うバージョンが入手できないため、アップグレードでは解決しません。
lock-mismatch-prerelease = ロックファイルの `{ $provider }` { $version } はプレリリース版ですが、完全一致で指定している制約がありません。
    .fix = `{ $command } init -upgrade` を実行するか、`= { $version }` と指定してください。
lock-missing = このルートモジュールは init または apply 済みですが、ロックファイルがありません。
    .fix = `.terraform.lock.hcl` を Git から復元するか、`{ $command } init` で作り直してコミットしてください。
lock-not-normal = `{ $text }` は、エンジンがロックファイルに書く形式と異なります。
    .fix = 編集を元に戻すか、ロックファイルを削除して `init` でバージョンを選び直してください。
lock-stray = これはロックファイルには書けません。
    .fix = 削除するか、ロックファイルを Git から復元してください。
lock-twice = ロックファイルに `{ $provider }` が 2 回書かれています。
    .fix = ブロックを 1 つだけ残して、`init` を実行してください。
no-matching-locked = ロックファイルの `{ $provider }` { $version } をミラーから取得できません（ミラーにあるのは { $held }）。
    .fix = そのバージョンをミラーに追加するか、`{ $command } init -upgrade` を実行してください。
no-matching-platform = `init` が選ぶバージョンの `{ $provider }` には、このプラットフォーム用のパッケージがミラーにありません。
    .fix = パッケージをミラーに追加するか、パッケージのあるバージョンに制約を絞ってください。
no-matching-provider = ミラーに `{ $provider }` がありません。
    .fix = `source` のつづりを確認するか、プロバイダーをミラーに追加してください。
no-matching-version = ミラーにある `{ $provider }`（{ $held }）は、どれも `{ $constraint }` を満たしません。
    .fix = いずれかを許可するように制約を変えるか、制約を満たすバージョンをミラーに追加してください。
provider-duplicate = `{ $provider }` が、`{ $first }` と `{ $second }` の 2 つの名前で要求されています。
    .fix = 1 つにまとめ、設定を分けたい場合は `alias` を使ってください。
provider-source-implied = このモジュールの `{ $name }` は `source` がないため `{ $implied }` になりますが、別のモジュールでは `{ $other }` を指しています。
    .fix = このモジュールの `required_providers` で、`{ $name }` に `source = "{ $other }"` を指定してください。
provider-two-hosts = `{ $provider }` の取得元が `{ $first }` と `{ $second }` に分かれており、別々のプロバイダーとして扱われます。
    .fix = すべてのモジュールで `source` をそろえてください（ホスト名は省略するのがおすすめです）。
provider-unconstrained = `{ $provider }` にバージョン制約がないため、`init` は最新版を選びます。
    .fix = `required_providers` に `version` を追加し、ロックファイルをコミットしてください。

## プロバイダー設定

alias-named-for-environment = `{ $name }` のエイリアスが環境名になっています。
    .fix = リージョンやアカウントなど、接続先がわかる名前にしてください。
alias-unused = `{ $name }` は、設定でも、tflab が読める state でも使われていません。
    .fix = リソースに `provider = { $name }` を指定するか、モジュールに渡すか、ブロックを削除してください。
default-provider-implicit = このモジュールには `{ $name }` のエイリアスがありますが、`{ $resource }` は暗黙にデフォルトの設定を使っています。
    .fix = 意図どおりなら `provider = { $name }` と明記し、そうでなければエイリアスを指定してください。
provider-drift = `{ $resource }` はコード上では `{ $configured }` を使いますが、state には `{ $recorded }` と記録されています。
    .fix = 意図した変更なら plan を確認して apply し、そうでなければ元の設定に戻してください。
provider-not-passed = `module.{ $module }` に必要なプロバイダー設定 `{ $name }` が渡されていません。
    .fix = 呼び出しの `providers` に `{ $name } = …` を追加してください。
provider-only-inherited = `{ $module }` は `{ $name }` を継承しているだけなので、`providers` でさらに渡すことはできません。
    .fix = `{ $module }` の呼び出しの `providers` に `{ $name } = { $name }` を追加してください。
provider-orphaned = state に `{ $resource }` が残っていますが、その削除に必要な `{ $configuration }` がなくなっています。
    .fix = `provider` ブロックをいったん戻し、apply でリソースを削除してから、ブロックを消してください。
provider-type-mismatch = `{ $parent }` は `{ $given }` の設定ですが、モジュール側の `{ $child }` は `{ $wanted }` を指しています。
    .fix = 両方のモジュールで `source` をそろえるか、`{ $wanted }` の設定を渡してください。
provider-needs-key = `{ $name }` には `for_each` があるため、インスタンスを 1 つ選ぶ必要があります。
    .fix = `{ $name }[each.key]` のようにキーを付けてください。
provider-takes-no-key = `{ $name }` には `for_each` がないため、インスタンスは選べません。
    .fix = 角かっこのキーを外してください。
provider-undefined = プロバイダー設定 `{ $name }` は、このモジュールで宣言されていません。
    .fix = 名前を直すか、ルートモジュールなら `alias` 付きの `provider` ブロックで、子モジュールなら `configuration_aliases` で宣言してください。
provider-undefined-default = 渡そうとしている `{ $name }` のデフォルト設定が、ルートモジュールにありません。
    .fix = 名前を直すか、`provider "{ $name }" {"{}"}` を追加してください。
provider-undefined-in-child = `module.{ $module }` は、`{ $name }` というプロバイダー設定を宣言していません。
    .fix = 左辺をモジュール側の名前に合わせるか、モジュールの `configuration_aliases` に追加してください。
provider-undefined-slot = `{ $name }` は `configuration_aliases` にあるだけで、ルートモジュールにはそれを渡す呼び出し元がありません。
    .fix = その `alias` の `provider` ブロックを追加するか、このモジュールを呼び出すルートモジュールで実行してください。
providers-map-repeated = `{ $name }` を重ねて渡している一方で、`{ $spare }` はどのモジュールにも渡していません。
    .fix = この行の右辺が `{ $spare }` の間違いでないか確認してください。
moved-missing = state には `{ $from }`、コードには `{ $to }` があるため、plan では削除と新規作成になります。
    .fix = リソースを引き継ぐには、`from = { $from }`、`to = { $to }` の `moved` ブロックを追加してください。
moved-missing-keys = { moved-missing }
    .fix = リソースを引き継ぐには、`from = { $instance }` のように両側にキーを付けた `moved` ブロックを、インスタンスごとに追加してください。呼び出しの名前を変えただけなら、古い `module.NAME` から新しい名前へのブロック 1 つで足ります。
moved-still-there = `{ $from }` を移動しようとしていますが、コードにはその宣言が残っています。
    .fix = 古いブロックを削除するか、`from` を直してください。

## モジュールの呼び出し

module-branch = `module.{ $name }` が参照する `{ $branch }` はブランチとみられ、内容が変わるおそれがあります。
    .fix = `?ref=` にバージョンのタグかコミットを指定してください。
module-configures-itself = `module.{ $module }` は `{ $name }` を自分で設定しているため、呼び出し元からは渡せません。
    .fix = モジュール内の `provider` ブロックを削除し、必要な設定は `required_providers` で宣言してください。
module-cycle = この呼び出しは `{ $dir }` に戻るため、モジュールの呼び出しが循環します。
    .fix = `source` を別のフォルダーに変えるか、呼び出しを削除してください。
module-folder-missing = モジュールのフォルダー `{ $dir }` がありません。
    .fix = `source` を、このファイルのあるフォルダーからの相対パスで正しく指定してください。
module-missing-input = `module.{ $module }` に必須の `{ $name }` が指定されていません。
    .fix = 呼び出しに `{ $name } = …` を追加するか、変数に `default` を設定してください。
module-no-ref = `module.{ $name }` はタグもコミットも指定していないため、デフォルトブランチに追従します。
    .fix = `source` に `?ref=` を付けて、バージョンのタグかコミットを指定してください。
module-no-upper-bound = `module.{ $name }` の `version` には上限がなく、モジュールはロックファイルでも固定されません。
    .fix = `~>` を使うか、バージョンを完全一致で指定してください。
module-no-version = `module.{ $name }` に `version` がないため、新しい環境で `init` すると最新版が選ばれます。
    .fix = `version` を追加し、`~>` または完全一致で指定してください。
module-not-installed = `{ $module }` はまだインストールされていません。
    .fix = `{ $command } init` を実行してください。
module-own-provider = 子モジュールの中に `{ $name }` の `provider` ブロックがあり、呼び出しを消すと設定も一緒になくなります。
    .fix = ブロックをルートモジュールに移し、`providers` で渡してください。
module-own-provider-repeated = `{ $name }` を自分で設定しているモジュールは、`{ $argument }` 付きの呼び出しの配下では使えません。
    .fix = `provider` ブロックをルートモジュールに移し、`providers` で渡してください。
module-source-changed = `{ $module }` の `source` が、インストール後に変更されています。
    .fix = `{ $command } init` を実行してください。
module-source-invalid = この `source` は、ローカルパス、レジストリのアドレス、対応している URL のどれにも当てはまりません。
    .fix = ローカルパスは `./` か `../` で始め、レジストリのモジュールは `NAMESPACE/NAME/PROVIDER` の形で書いてください。
module-source-unknown = `source` の値が決まらないため、モジュールを読み込んでいません。
    .fix = 固定の文字列にするか、使っている変数すべてに値を設定してください。
module-unknown-input = `module.{ $module }` に `{ $name }` という変数はありません。
    .fix = 名前を直すか、モジュールで `variable "{ $name }"` を宣言してください。
module-version-changed = インストール済みの `{ $module }` { $version } は、現在の `version` を満たしていません。
    .fix = `{ $command } init -upgrade` を実行してください。
module-version-on-source = `version` を指定できるのは、レジストリのモジュールだけです。
    .fix = `version` を削除し、Git のモジュールなら `source` に `?ref=TAG` を付けてください。

## 変数

arguments-no-equals = `-var` の指定に `=` がありません。
    .fix = `-var NAME=VALUE` の形で書くか、ファイルなら `-var-file` を使ってください。
arguments-no-value = `-{ $option }` の後ろに値がありません。
    .fix = `-var NAME=VALUE` または `-var-file=FILE` の形で書いてください。
arguments-space = `-var` の `{ $name }` と `=` の間にスペースがあります。
    .fix = `=` の前後を空けずに、`-var { $name }=VALUE` と書いてください。
arguments-unsplittable = `{ $name }` を引数に分割できません。
    .fix = 引用符がすべて閉じているか確認してください。
auto-tfvars-override = 自動で読み込まれる `{ $winner }` が、`{ $loser }` の `{ $name }` の値を上書きしています。
    .fix = 設定するファイルを 1 つにするか、ファイル名から `.auto` を外して `-var-file` で渡してください。
tfvars-not-loaded = `{ $name }` という名前のファイルは、自動では読み込まれません。
    .fix = 名前を `{ $intended }` に変えるか、`-var-file` で渡してください。
variable-bad-default = `var.{ $name }` のデフォルト値が正しくありません: { $cause }。
    .fix = 変数の `type` と `nullable` に合う固定の値にしてください。
variable-file-missing = `-var-file` に指定した `{ $path }` がありません。
    .fix = ルートモジュールのフォルダーを基準に、パスを確認してください。
variable-invalid = `{ $source }` で指定した `var.{ $name }` の値は使えません: { $cause }。
    .fix = 優先されている `{ $source }` の値を直してください。
variable-invalid-input = `{ $module }` の `{ $name }` に渡した値は使えません: { $cause }。
    .fix = この引数か、その元になっている変数の値を直してください。
variable-undeclared = `{ $source }` で指定した `{ $name }` は、ルートモジュールで宣言されていません。
    .fix = 名前を直すか、ルートモジュールに `variable "{ $name }" {"{}"}` を追加してください。

## ほかのメッセージの $cause に入る節

convert-in-attribute = 属性 `{ $name }` で、{ $cause }
convert-in-element = { $index } 番目の要素で、{ $cause }
convert-mismatch = `{ $wanted }` が必要なところに `{ $found }` が指定されています
convert-missing-attribute = 属性 `{ $name }` がありません
convert-no-common-type = 要素の型をそろえられません
convert-not-bool = 文字列が `true` でも `false` でもありません
convert-not-number = 文字列を数値に変換できません
convert-tuple-length = 要素は { $wanted } 個のはずですが、{ $found } 個あります
eval-bad-argument = 引数が正しくありません
eval-branch-types = `? :` の 2 つの結果に共通の型がありません
eval-in-function = `{ $name }()` で、{ $cause }
eval-no-element = 該当する要素や属性がありません
eval-no-functions = ここでは関数を使えません
eval-no-match = パターンに一致しません
eval-no-names = ここでは名前を参照できず、文字列にはダブルクォートが必要です
eval-not-iterable = `{ $found }` 型の値は `for` で繰り返せません
eval-null = 値が必要なところが `null` です
eval-repeated-key = `for` の結果でキーが重複しています
value-breaks-rule = 検証ルールを評価できません（{ $cause }）
value-fails-rule = 検証ルールを満たしていません
value-fails-rule-saying = 検証ルールを満たしていません（{ $message }）
value-not-expression = 式として解析できません（{ $cause }）
value-not-nullable = `nullable = false` なのに `null` です
version-invalid = `{ $text }` はバージョンとして正しくありません

## 読み込めなかったもの。problem-at で場所の後ろに続きます。

installed-unreadable = インストール済みモジュールの記録 `modules.json` を読み込めません。
    .fix = `.terraform/modules` を削除して、`init` を実行してください。
limit-calls = モジュールの呼び出しが、tflab の上限（{ $limit } 個）を超えています。
limit-chain = インデックス、ヒアドキュメント、テンプレートディレクティブのネストが、パーサーの上限（64 段）を超えています。
    .fix = { limit-operators.fix }
limit-operators = この式の演算子の数が、tflab の上限（{ $limit } 個）を超えています。
    .fix = `locals` を使って式を分割してください。
limit-nesting = ネストの深さが、tflab の上限（{ $limit } 段）を超えています。
limit-repeated-keys = オブジェクト内のキーの重複が、このサイズのファイルに対する tflab の上限を超えています。
    .fix = 重複しているキーは、最後の 1 つだけを残してください。
limit-resources = リソースとプロバイダー設定の数が、tflab の上限（{ $limit } 個）を超えています。
limit-size = ファイルサイズが、tflab の上限（{ $limit } MiB）を超えています。
read-dangling = リンク先が存在しないか、ファイルが削除された直後です。
state-being-written = エンジンが state を書き込んでいる最中です。
state-cut-off = state ファイルが途中で切れています。
    .fix = エンジンが実行中でなければ、`.backup` ファイルから復元してください。
state-invalid = state ファイルの { $line } 行 { $column } 列目が正しくありません。
    .fix = 編集を元に戻すか、`.backup` ファイルから復元してください。
state-not-utf8 = state ファイルが UTF-8 ではありません。
    .fix = UTF-8 で保存してください（Windows PowerShell の `>` は UTF-16 で書き出します）。
state-provider = state ファイルに、tflab が解釈できないプロバイダーのアドレスがあります。
state-version = tflab が読み込めるのは、形式バージョン 4 の state ファイルだけです。
limit-tokens = ファイル内の名前・値・記号の数が、tflab の上限（{ $limit } 個）を超えています。
    .fix = 複数のファイルに分割してください。
related-more = ここから先にも同じ種類の指摘があります（表示は省略）
