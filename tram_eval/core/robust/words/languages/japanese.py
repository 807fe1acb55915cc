from tram_eval.core.robust.words.languages.language import Language

JAPANESE = Language(
    "Japanese",
    script="kana",
    words="""
    answer: 答え 回答 解答 正答 答 正解
    option: 選択肢
    thing: 記述 もの 結論
    right: 正しい 正しく 適切 適当 妥当 該当 最適 最も近い
    final: 最終 最終的な のみ
    wrong: 誤り 誤って 誤った 間違 間違った 間違い 不正解 不適切 不適当 不正確 誤答
    wrong: 誤っている 正しくない 正しくありません
    is: は が です である だ となります になります となる でしょう
    not_after: ではない ではなく ではありません でない じゃない しない しません
    and: と および 及び ならびに ・
    or: または 又は か もしくは あるいは
    but: しかし ですが だが ただし
    because: なぜなら ので ため から
    so: したがって 従って よって ゆえに つまり 以上より 以上から 以上のことから そのため
    choose_after: を選びます を選ぶ を選択します を選択する
    if: もし 仮に 例えば
    maybe: おそらく たぶん かもしれ
    revise: 待って いや、 訂正 すみません やはり 失礼
    none: 該当なし 正解なし どれも いずれも
    refuse: わかりません 分かりません 判断できません 答えられません 回答できません
    all: すべて 全て
    other: 他の その他 残りの
    this: これ この それ
    explanation: 解説 理由 説明
    question: 問題 質問 問
    filler: な の 最も も 私 番目 つ目 目
    ordinals: 1番目,一番目,1つ目,最初 2番目,二番目,2つ目 3番目,三番目,3つ目 4番目,四番目,4つ目
    ordinals: 5番目,五番目,5つ目
    counter: 番
    greeting: はい、 承知しました もちろん こんにちは
    pleasantry: お役に立て ご参考に 参考になれば 他にご質問
    """,
)
