### チェックが受講者に伝えることと、ラボのファイルについて作成者に伝えること。

## チェック

check-engine-busy = 実行中のエンジンのコマンドが終わるのを待っています…
check-pending = plan を実行しています…
check-unknown = tflab では求められない値に依存しています。値をより直接的に書いてみてください。
check-waiting = このステップのほかのチェックに合格すると実行します。
file-empty = `{ $path }` にまだ回答がありません。
file-missing = `{ $path }` がまだありません。
lock-file-missing = `{ $path }` がまだありません。`{ $command } init` を実行してください。
root-missing = `{ $dir }` にまだ構成ファイルがありません。
state-missing = `{ $path }` にまだ state がありません。`{ $command } apply` を実行してください。
outside-environment = `{ $path }` の `{ $provider }` { $version } はラボのミラーにないため、シェルがラボの環境に入っていません。シェルに `{ $line }` を貼り付け、このロックファイルを削除してから、もう一度 `{ $command } init` を実行してください。

## 回答ファイルと保存したエラー

answer-line-wrong = `{ $path }` の { $line } 行目は、正解に含まれません。
answer-lines-missing = `{ $path }` はここまで合っていますが、あと { $count } 行足りません。
answer-row-blank = `{ $path }` の `{ $key }` の行が未回答です。
answer-row-long = `{ $path }` の `{ $key }` の行に、答え以外の内容があります。メモは `#` で始まる別の行に書いてください。
answer-row-order = `{ $path }` に `{ $key }` はありますが、行の先頭にありません。名前、答えの順に書いてください。
answer-row-missing = `{ $path }` に `{ $key }` の行がありません。追加してください。
answer-row-twice = `{ $path }` に `{ $key }` の異なる回答が複数あります。1 行だけ残してください。
answer-row-wrong = `{ $path }` の `{ $key }` の回答が、まだ合っていません。
saved-empty = `{ $path }` が空です。エラーは標準エラー出力に出るので、`> { $path }` の後ろに `2>&1` を付けてください。
saved-no-error = `{ $path }` には進行状況の行しかありません。エラーは標準エラー出力に出るので、`2>&1` を付けてください。
saved-success = `{ $path }` は成功したときの出力です。エラーになる変更を加えてから、出力を保存し直してください。

## plan

plan-broke-down = エンジンが plan を実行できませんでした（{ $summary }）。`tflab doctor` で確認してください。
plan-died = plan の途中で、エンジンが終了コード { $code } で終了しました。手元で plan を実行して、原因を確認してください。
plan-has-changes = plan にまだ { $count } 件の変更があります: { $changes }{ $count ->
        [1] 。
        [2] 。
        [3] 。
       *[other] {" "}など。
    }`{ $dir }` で `{ $command } plan` を実行して、理由を確認してください。
plan-killed = plan の途中で、エンジンがシグナルにより終了しました。もう一度試してください。
plan-not-allowed = plan はプログラムの実行や通信を伴うことがあるため、`{ $what }` を含む構成では tflab は plan を実行しません。
    .fix = このラボでは不要なので、削除してください。
plan-not-started = plan を開始できませんでした: { $cause }
plan-outdated = plan の実行中にファイルの変更が続きました。変更が終わってから、もう一度チェックしてください。
plan-outputs-differ = リソースの変更はありませんが、state が最新ではありません。`{ $dir }` で `{ $command } apply` を実行してください。
plan-refused = plan が失敗します（{ $summary }）。`{ $dir }` で `{ $command } plan` を実行すると、詳細を確認できます。
plan-timeout = plan が { $seconds } 秒以内に終わりませんでした。`--timeout` か `TFLAB_TIMEOUT` で延長できます。
plan-workspace-empty = エンジンのワークスペース `{ $name }` が選択されていますが、plan に使える state がありません。
    .fix = 先にそのワークスペースで apply するか、`workspace select default` で戻ってください。

## 作成者向け

lab-unknown = `{ $name }` というラボはありません。ラボのフォルダーか、次のいずれかを指定してください: { $known }
manifest-action = `copy(name)`、`write(path, text)`、`edit(path, old, new)`、`remove(path)`、`run(command)`、`refused(command)`、`solution()`（mistake 内のみ）のリストが必要です。引数は固定の文字列にし、パスはワークスペース内を指定してください。
manifest-file-missing = ラボに必要なこのファイルがありません。
manifest-needs-block = ここには `{ $kind }` ブロックが 1 つ以上必要です。
manifest-outside = ワークスペースの外に出ない相対パスを指定してください。
manifest-overlay = `copy("{ $name }")` には、ラボの `files/{ $name }/` にファイルが必要です。
manifest-plan-in-local = ローカル値から plan は参照できません。チェックの中で直接参照してください。
manifest-undeclared = `{ $name }` はこのラボで宣言されておらず、組み込みでもありません。
manifest-unknown = ここに `{ $name }` は書けません。このブロックに書けるもの: { $known }
manifest-value = `{ $name }` には、`{ $wanted }` のような固定の値が必要です。
text-missing-heading = このファイルには、見出し `{ $heading }` とその本文が必要です。
text-no-title = このファイルは、タイトル（`# …`）で始める必要があります。
text-stray-heading = 見出し `{ $heading }` はステップでは使えません。`## Hint`、`## Done`、`## Checks`、`### CHECK-ID`、`#### MISTAKE-ID` のいずれかにしてください。
