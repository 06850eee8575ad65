"""The words. Each English word has one German word, so both sides of a pair have the same length."""

from typing import NamedTuple


class Entry(NamedTuple):
    english: str
    german: str


class Noun(NamedTuple):
    entry: Entry
    gender: int  # indexes every table of German forms


def _entries(text: str) -> list[Entry]:
    return [Entry(*pair.split("/")) for pair in text.split()]


# German forms come as masculine, feminine, neuter. A determiner also decides the adjective's ending.
PRONOUNS = {"nsubj": ("er", "sie", "es"), "obj": ("ihn", "sie", "es")}
DETERMINERS = {
    "nsubj": [
        ("the", ("der", "die", "das"), ("e", "e", "e")),
        ("this", ("dieser", "diese", "dieses"), ("e", "e", "e")),
    ],
    "obj": [
        ("the", ("den", "die", "das"), ("en", "e", "e")),
        ("this", ("diesen", "diese", "dieses"), ("en", "e", "e")),
        ("a", ("einen", "eine", "ein"), ("en", "e", "es")),
    ],
}
_NOUNS_BY_GENDER = (
    """table/Tisch chair/Stuhl key/Schlüssel coat/Mantel hat/Hut ring/Ring spoon/Löffel plate/Teller
    mirror/Spiegel carpet/Teppich suitcase/Koffer basket/Korb ball/Ball hammer/Hammer pot/Topf
    umbrella/Schirm""",
    """lamp/Lampe cup/Tasse bottle/Flasche clock/Uhr bag/Tasche jacket/Jacke fork/Gabel candle/Kerze
    box/Kiste camera/Kamera guitar/Gitarre vase/Vase blanket/Decke chain/Kette violin/Geige bowl/Schale""",
    """book/Buch picture/Bild knife/Messer glass/Glas bed/Bett car/Auto bicycle/Fahrrad shirt/Hemd
    dress/Kleid piano/Klavier radio/Radio sofa/Sofa pillow/Kissen boat/Boot tent/Zelt towel/Handtuch""",
)
NOUNS = [Noun(entry, gender) for gender, text in enumerate(_NOUNS_BY_GENDER) for entry in _entries(text)]
_NAMES = "Anna Clara Emma Julia Laura Nina David Felix Lukas Paul Peter Simon"
NAMES = [Entry(name, name) for name in _NAMES.split()]

ATTRIBUTES = _entries("old/alt new/neu red/rot blue/blau green/grün black/schwarz white/weiß yellow/gelb")
QUALITIES = _entries(
    """heavy/schwer small/klein big/groß expensive/teuer cheap/billig beautiful/schön ugly/hässlich
    dirty/schmutzig wet/nass dusty/staubig valuable/wertvoll modern/modern"""
)
MOODS = _entries("tired/müde happy/glücklich sad/traurig hungry/hungrig nervous/nervös angry/wütend")
DEGREES = _entries("very/sehr too/zu quite/ziemlich really/wirklich still/noch not/nicht")

# Verbs, by what their subject and object are: person and thing, thing and person, two people, one person.
HANDLINGS = _entries(
    """bought/kaufte sold/verkaufte found/fand cleaned/putzte needed/brauchte fetched/holte hid/versteckte
    took/nahm repaired/reparierte checked/prüfte kept/behielt ordered/bestellte"""
)
EFFECTS = _entries("pleased/gefiel surprised/überraschte annoyed/ärgerte impressed/beeindruckte")
ENCOUNTERS = _entries("visited/besuchte met/traf greeted/grüßte praised/lobte")
ACTIVITIES = _entries("laughed/lachte worked/arbeitete sang/sang danced/tanzte cooked/kochte played/spielte")

OPENERS = _entries("then/dann later/später yesterday/gestern today/heute perhaps/vielleicht sadly/leider")
PREPOSITIONS = _entries("for/für with/mit without/ohne")
COORDINATORS = _entries("and/und but/aber")
BECAUSE = Entry("because", "denn")  # unlike "weil", it leaves the verb where English has it
WAS, FOR, COMMA = _entries("was/war for/für ,/,")
