"""English for the pronouns, negations, connectives and modals that WordNet leaves out."""

from collections.abc import Mapping
from types import MappingProxyType

# Each entry is an English word, a colon, and the forms or lemmas that it stands for.
# "en_train" is the word "train" after "en".
_ENTRIES = MappingProxyType(
    {
        "en": "you: thou thee ye, your: thy thine, yourself: thyself, have: hath hast, "
        "do: doth dost, shall: shalt, be: wert, to: unto, say: saith quoth, not: n't",
        "fr": "i: je j' me m' moi, you: tu te t' toi vous, he: il lui, she: elle, we: nous, "
        "they: ils elles eux, one: on, it: ce c' ça, self: se s' soi, my: mon ma mes, "
        "your: ton ta tes votre vos, his: son sa ses, our: notre nos, their: leur leurs, "
        "this: cet cette ces ceci, that: cela que qu' celui celle ceux, the: le la les l', "
        "a: un une, not: ne n' pas point guère, no: non aucun aucune nul nulle, never: jamais, "
        "nothing: rien, without: sans, nor: ni, and: et, or: ou, but: mais, if: si, "
        "because: car parce puisque, therefore: donc, thus: ainsi, although: quoique, "
        "when: quand lorsque lorsqu', where: où, why: pourquoi, how: comment combien, who: qui, "
        "what: quoi, which: quel quelle quels quelles lequel laquelle lesquels dont, as: comme, "
        "of: de d' du des, to: à au aux vers, in: dans en, on: sur, under: sous, with: avec, "
        "for: pour, by: par, at: chez, between: entre, among: parmi, against: contre, "
        "before: avant devant, after: après, behind: derrière, since: depuis, "
        "until: jusque jusqu', during: pendant, all: tout tous toute toutes, "
        "each: chaque chacun, some: quelque quelques, "
        "several: plusieurs, many: beaucoup, few: peu, more: plus, less: moins, very: très, "
        "too: trop, also: aussi, only: seulement, always: toujours, still: encore, "
        "already: déjà, then: alors puis, now: maintenant, here: ici, there: là y, "
        "other: autre, same: même, someone: quelqu'un, be: être, have: avoir, can: pouvoir, "
        "must: devoir falloir, want: vouloir, be: en_train, during: lors, because: à_cause, "
        "through: à_travers, beside: à_côté, least: au_moins, instead: au_lieu",
        "pt": "i: eu me mim, you: tu te ti você vocês vós vos, he: ele elle lhe, she: ela ella, "
        "we: nós, they: eles elas elles lhes, self: se si, my: meu minha meus minhas, "
        "your: teu tua teus tuas vosso vossa, his: seu sua seus suas dele, her: dela, "
        "our: nosso nossa nossos nossas, their: deles delas, "
        "this: este esta estes estas isto neste nesta deste desta, "
        "that: que esse essa isso aquele aquela aquilo, the: o a os as, a: um uma, not: não, "
        "no: nenhum nenhuma, never: nunca jamais, nothing: nada, nobody: ninguém, without: sem, "
        "nor: nem, and: e, or: ou, but: mas porém, because: porque pois, therefore: portanto, "
        "thus: assim, although: embora, when: quando, while: enquanto, where: onde, who: quem, "
        "which: qual quais cujo, how: quanto quantos quantas, as: como, of: de do da dos das, "
        "to: ao à aos às, in: em no na nos nas num numa, on: sobre, under: sob, with: com, "
        "for: para, by: por pelo pela pelos pelas, between: entre, against: contra, "
        "before: antes, after: depois após, since: desde, until: até, during: durante, "
        "all: todo toda todos todas, everything: tudo, each: cada, "
        "some: algum alguma alguns algumas, several: vários várias, many: muitos muitas, "
        "very: muito, few: pouco, more: mais, less: menos, also: também, only: só apenas somente, "
        "always: sempre, still: ainda, already: já, then: então, now: agora, here: aqui, "
        "there: ali lá, other: outro, same: mesmo, someone: alguém, something: algo, "
        "be: ser estar, have: ter haver, can: poder, must: dever, want: querer, "
        "because: por_causa, least: pelo_menos, beside: ao_lado, about: cerca, through: através",
        "es": "i: yo me mí, you: tú te usted vosotros, he: él le, she: ella, we: nosotros nos, "
        "they: ellos ellas, self: se, my: mi mis, your: tu tus, his: su sus, our: nuestro, "
        "this: este esto, that: que ese eso aquel, the: el la los las, a: un una, not: no, "
        "no: ninguno ningún, never: nunca, nothing: nada, nobody: nadie, without: sin, nor: ni, "
        "and: y e, or: o, but: pero sino, if: si, because: porque, although: aunque, "
        "when: cuando cuándo, where: donde dónde, who: quien quién, what: qué, how: cómo, "
        "as: como, of: de del, to: a al, in: en, on: sobre, with: con, for: para, by: por, "
        "before: antes, after: después, all: todo, each: cada, some: alguno, more: más, "
        "less: menos, very: muy, also: también, other: otro, someone: alguien, "
        "be: ser estar, have: haber tener, can: poder, must: deber, want: querer",
        "it": "i: io mi me, you: tu ti te voi, he: lui egli, she: lei, we: noi, they: loro essi, "
        "self: si, my: mio, your: tuo vostro, his: suo, our: nostro, this: questo, "
        "that: che quello, the: il lo la i gli le l', a: un uno una un', not: non, no: nessuno, "
        "never: mai, nothing: niente nulla, without: senza, nor: né, and: e ed, or: o, "
        "but: ma però, if: se, because: perché, when: quando, where: dove, who: chi, "
        "which: quale, as: come, of: di del della dei delle, to: a al alla ai, "
        "in: in nel nella, on: su sul sulla, with: con, for: per, by: da dal dalla, "
        "before: prima, after: dopo, all: tutto, each: ogni, some: alcuno qualche, more: più, "
        "less: meno, very: molto, also: anche, other: altro, someone: qualcuno, "
        "be: essere stare, have: avere, can: potere, must: dovere, want: volere",
        "de": "i: ich mich mir, you: du dich dir euch, he: er ihn ihm, she: sie, it: es, "
        "we: wir uns, they: ihnen, one: man, self: sich, my: mein, your: dein euer, "
        "his: seine seinen seinem seiner, her: ihr, our: unser, this: dieser, that: dass daß, "
        "the: der die das den dem des, a: ein, not: nicht, no: kein, never: nie niemals, "
        "nothing: nichts, nobody: niemand, without: ohne, and: und, or: oder, but: aber sondern, "
        "if: wenn falls, because: weil denn, although: obwohl, when: wann, where: wo, who: wer, "
        "what: was, why: warum, how: wie, which: welcher, as: als, of: von vom, to: zu zum zur, "
        "in: in im, on: auf, at: an am bei, with: mit, for: für, by: durch, from: aus, "
        "before: vor, after: nach, all: alle, each: jeder, some: einige, more: mehr, very: sehr, "
        "also: auch, only: nur, other: anderer, someone: jemand, be: sein werden, have: haben, "
        "can: können, must: müssen, should: sollen, may: dürfen, want: wollen",
    }
)


def function_words(language: str) -> Mapping[str, str]:
    """Return the English word for each listed form of *language*."""
    entries = (entry.partition(": ") for entry in _ENTRIES.get(language, "").split(", "))
    return {form: english for english, _, forms in entries for form in forms.split()}
