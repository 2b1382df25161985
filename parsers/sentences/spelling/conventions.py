"""How each language used to be spelt. A rule is ``pattern>replacement``, or only a pattern."""

import re
from collections.abc import Mapping
from types import MappingProxyType

Rule = tuple[re.Pattern[str], str]


class Conventions:
    """The old ways of one language. Words are in lower case."""

    def __init__(
        self,
        *,
        skeleton: str,
        rewrites: str,
        telltale: str,
        regional: str,
        listed: str,
        endings: str = "",
        contracted: str = "",
    ) -> None:
        self.skeleton = _rules(skeleton)
        """Applied in turn to unaccented words, these leave what all spellings of a word share."""
        self.rewrites = _rules(rewrites)
        """Changes that a word may or may not need, and that only run from old to new."""
        self.telltale = [pattern for pattern, _ in _rules(telltale)]
        """Letters that are seldom a slip of today's, if the modern word lacks them."""
        self.regional = _rules(regional)
        """From today's other standards to the dictionary's."""
        self.listed = _pairs(listed)
        """Words that no rule reaches, or that are words today too. They need an old text."""
        self.endings = _rules(endings)
        """Endings and elisions that are old wherever they stand."""
        self.contracted = _pairs(contracted)
        """The irregular ones among those."""


def _rules(rules: str) -> list[Rule]:
    parted = (rule.partition(">") for rule in rules.split())
    return [(re.compile(old, re.MULTILINE), new.replace("_", " ")) for old, _, new in parted]


def _pairs(pairs: str) -> dict[str, str]:
    return dict(pair.replace("_", " ").split(">") for pair in pairs.split())


_ENGLISH = Conventions(
    skeleton=r"""v>u [jy]>i c(?=[ei])>s ck?(?!h)>k z>s (?<=[aeo])w(?![ei]\w)>u
        e[aei]|(?<=.)ie(?=[^s\n])>e o[au]>o au(?=n)>a es$>s ([a-z])\1>\1 (?<=.)e$>
        (?<=[^aeiou\n])e(?=li$|nes$|ment|ful|les$)>""",
    rewrites=r"""ā>an ē>en ō>on ū>un ā>am ē>em ō>om ^[iy](?=[nm])>e ^e(?=[nm])>i
        c(?=[iy]o|[iy]e?n|[iy]al)>t (?<=[^aeiou])er$>re ique$>ic (?<=[pkhsc])t$>ed
        (?<=.)'(?=[nr][a-z]*$)>e (?<=[bdfpt])(?=r(?:ed|ing|ance))>e ell?$>le (?<=w)en$>n
        (?<=w)re(?=s?$)>er
        vv>w nes$>ness (?<=ic)ke?(?=s?$)> o(?=[mn])>u (?<=[aou])(?=ld)>u""",
    telltale=r"""^v[^aeiouy] vv [aeiouylr]u[aeiy] ^i[aeou] [abdne]i[eou] ie$ icke?$ [^aeiou]e$ ll$
        [eo]e$ [^aeiousxzcgh]es$ [aeiou]y[^aeiou] [^aeiou]y[a-z] [āēōū]""",
    regional=r"""our>or (?<=[iy])s(?=e|ing|ation)>z re(?=s?$)>er ence>ense ll(?=ed|ing|er|or|ous)>l
        mme>m l(?=s?$|ment|ful)>ll ise>ice gement>gment ae>e oe(?=.)>e""",
    listed="""&>and bee>be doe>do wee>we vs>us olde>old shoppe>shop shew>show shews>shows
        shewed>showed shewn>shown shewing>showing chuse>choose chusing>choosing compleat>complete
        vertue>virtue vertues>virtues vertuous>virtuous yt>that yf>if wil>will shal>shall al>all
        tel>tell wel>well els>else sonne>son beene>been heere>here hir>her ther>there wher>where
        yow>you hym>him hys>his ys>is yn>in noe>no soe>so moe>more bloud>blood countrey>country
        burthen>burden murther>murder souldier>soldier souldiers>soldiers shepheard>shepherd
        togither>together thorow>through moneth>month moneths>months hundreth>hundred
        loe>lo yee>ye yere>year paine>pain lawes>laws townes>towns forme>form reade>read
        asse>ass childe>child waite>wait keyes>keys affaires>affairs th'>the""",
    endings=r"""(?<=..)eth$>es (?<=.[^sxzhgcuv])eth$>s (?<=[gpt]h|ng)eth$>s ([b-rt])\1eth$>\1s
        yeth$>ies (?<=...)'d$>ed y'd$>ied (?<=..e)'d$>d y'd$>id (?<=..)(.)'d$>\1\1ed""",
    contracted="""hath>has doth>does doeth>does saith>says sayth>says sheweth>shows 'tis>it_is
        'twas>it_was 'twere>it_were 'twill>it_will 'twould>it_would o'er>over e'er>ever ne'er>never
        e'en>even ta'en>taken heav'n>heaven ev'ry>every ey'd>eyed us'd>used ow'd>owed""",
)
_FRENCH = Conventions(
    skeleton=r"""v>u [jy]>i z>s x$>s sc>s ([a-z])\1>\1 (?<=[aeiou])s(?=[bcfghlmnpqt])>
        ct>t mps>ms a(?=[nm][^aeiou\n])>e (?<=[aeiou])d$>""",
    rewrites=r"""o(?=[iîy])>a (?<=[ae]n)s$>ts e(?=[uû])> (?<=[aeo]u)l(?=[tcdxs])>
        (?<=a)d(?=[uvij])> (?<=.)b(?=[uvtij])> p(?=[uvt])> cq>q (?<=n)g$> (?<=o)gn>nn
        es(?=[dij])>é sç>s (?<=[aeiou])s(?=[cmnptlq])> c(?=t)>
        (?<=[sr])es$>ès ez$>és ez$>ès ã>an ẽ>en õ>on ũ>un õ>om""",
    telltale=r"""o[iîy](?:s|t|ent)$ o[iî](?:ss|s?tr|bl) sç [aeiouy]s[mtcpn][a-zé] ^v[^aeiouyéèêrâô]
        [aeiouylr]u[aeiorét] ^i[aeou] [aou]y(?:[^aeiou]|$) [ãẽõũ] [ae]ns$ ez$""",
    regional=r"""i(?=tr|t$|n)>î u(?=t|l|r)>û è>é oe>œ""",
    listed="""&>et i'>j' roy>roi ay>ai ie>je vn>un ny>ni icy>ici tems>temps esté>été eust>eût
        fust>fût nostre>notre vostre>votre nostres>nôtres vostres>vôtres avecque>avec ceste>cette
        cest>cet loix>lois foy>foi huy>hui doy>dois tres>très
        sçay>sais sçai>sais""",
)
_PORTUGUESE = Conventions(
    skeleton=r"""ph>f (?<![cln])h> [ye]>i o>u z>s j>g sc>c ([a-z])\1>\1 [cp](?=[ct])>
        m(?=[^aiubp\n])>n nn>n g(?=[mn])>""",
    rewrites=r"""ch(?=[^eiyé])>c ch(?=[eiyé])>qu ou>oi ão$>am nh(?=[aiu])>n x(?=[tpc])>s mpt>nt
        mpç>nç (?<=^[dn])'> (?<=[aiu])b(?=[dtj])> ç>s ^s(?=c[ie])>
        ph>f (?<=[taeo])h> [cp](?=[tç])> m(?=[ntqfsdv])>n (?<=[ao])e(?=s?$)>i
        (?<=[eé])o(?=s?$)>u""",
    telltale=r"""ll nn mm pp tt ff cc[aoueiulr] ph th y a[eé]s?$ mn [aeo]h[ieí] éos?$ ch[rn]
        m[tqfs] [dn]' [aeiou]z [cp]t""",
    regional=r"""[cp](?=[çt])> c(?=c[ei])> ê>é ô>ó ü>u éi>ei ói>oi ôo>oo êe>ee
        n(?=osco)>nn""",
    listed="""he>é hum>um huma>uma hũa>uma ũa>uma á>à ás>às cousa>coisa cousas>coisas pae>pai
        dous>dois ha>há veiu>veio poz>pôs teem>têm d'>de_ co'>com_ hi>aí""",
)

CONVENTIONS: Mapping[str, Conventions] = MappingProxyType(
    {"en": _ENGLISH, "fr": _FRENCH, "pt": _PORTUGUESE}
)
