"""The facts between a verb's subject and its objects."""

from explorer.lang.en import relations as r
from explorer.lang.en import vocabulary as v
from explorer.lang.en.phrases import Phrase
from explorer.lang.en.reading import REACH, Names, Predicate, Reading
from explorer.lang.en.tokens import singular
from explorer.lang.found import ORGANIZATION, PRODUCT
from explorer.lang.word_lists import listed

_MEMBERSHIP = listed("join rejoin leave quit resign retire step_down")
_THROUGH = {
    **dict.fromkeys(("own", "hold", "control", "acquire", "buy", "purchase", "sell", "divest", "dispose"), r.STAKES),
    **dict.fromkeys(
        listed("join rejoin sit serve chair leave quit resign retire step_down elect appoint name"), r.BODIES
    ),
}


def read_objects(reading: Reading, verb: str, index: int, said: Predicate, is_passive: bool) -> None:
    phrases, (subject, cue, negated, *_) = reading.phrases, said
    table = r.PASSIVE if is_passive else r.ACTIVE
    direct: Names = ()
    things: list[str] = []
    for position in range(index + 1, min(index + REACH, len(phrases) - 4)):
        phrase, before = phrases[position], phrases[position - 1]
        if phrase.kind == "i" or (phrase.kind == "!" and before.kind == "V"):
            negated = negated or phrase.kind == "!"
            continue
        if phrase.kind == "N" and before.kind == "N" and direct:  # "Granted Acme a loan".
            rules = r.WITH_OBJECT.get((f"{verb}/{_thing(phrase)}", "to"), ())
            reading.add(subject, rules, direct, cue._replace(end=phrase.end), negated)
        if phrase.kind != "N" or before.kind == "N":
            break
        preposition = before.head if before.kind == "i" and position > index + 1 else ""
        through = r.PLACE_NOUNS if is_passive and verb not in r.APPOINTS else _THROUGH.get(verb, r.PLACE_NOUNS)
        targets = _targets(reading, position, through, subject)
        if phrases[position + 1].head == "base" and phrases[position + 2].kind == "N":
            return  # "A New Zealand based maker".
        rules = table.get((verb, preposition), ()) if verb != "serve" or not things else ()
        for thing in () if is_passive or direct else reversed(things):
            if own := r.WITH_OBJECT.get((f"{verb}/{thing}", preposition)):
                # "Has no stake in Acme".
                rules, negated = own, negated or (phrases[index + 1].kind == "N" and phrases[index + 1].tags[0] == "!")
        if not phrase.names:
            is_goods = _thing(phrase) not in r.STAKES | r.ASSETS | {"sum"} and preposition in ("", "of")
            is_goods = is_goods and (verb != "sell" or cue.phase == "holds")  # What was sold once may be anything.
            things += [_thing(phrase), "goods"] if is_goods else [_thing(phrase)]
        if not preposition:
            direct = [target for target in targets if not target.name.islower()]
            reading.objects += targets
            is_brand = phrases[position + 1].kind in ("N", ";") or any(name.type == PRODUCT for name in direct)
            if phrase.names and (verb == "hold" or (verb == "sell" and is_brand)):
                direct = []
                continue
        elif verb == "sell" and preposition == "to" and direct:
            reading.add(targets, r.ACTIVE["acquire", ""], direct, cue._replace(phase=""), negated)
        is_club = phrase.head == "board" or any(target.name.lower().split()[-1] in r.CLUBS for target in targets)
        if is_club and verb in _MEMBERSHIP:
            rules = tuple(rule._replace(relation="member_of") for rule in rules)
        elif verb in _MEMBERSHIP and subject and subject[0].type == ORGANIZATION and targets:
            # A firm that "joins" another was bought by it or sides with it; one that joins OPEC is a member.
            rules = rules if targets[0].name.isupper() else ()
        is_stated = reading.add(subject, rules, targets, cue, negated or phrase.tags[0] == "!")
        if is_stated and not is_passive and verb != "sell":
            break
    else:
        return
    # "30% of Acme and 5% of Norvik", "55% by Acme and 30% by Norvik".
    joint = next((i for i in range(position, len(phrases)) if phrases[i].kind not in ("N", "i")), position)
    joint += phrases[joint + 1].kind == "a"
    is_listed = direct or (is_passive and phrases[joint + 2].head == "by")
    if is_listed and phrases[joint].kind in ("a", ",") and singular(phrases[joint + 1].head) in r.STAKES:
        read_objects(reading, verb, joint, said, is_passive)


def _thing(phrase: Phrase) -> str:
    is_sum = phrase.head in ("dollars", "euros", "pounds") or (phrase.tags.endswith("DD") and phrase.head != "%")
    return "sum" if is_sum else "stake" if "%" in phrase.words and phrase.head == "interest" else singular(phrase.head)


def _targets(reading: Reading, position: int, through: frozenset[str], subject: Names) -> Names:
    phrases, phrase = reading.phrases, reading.phrases[position]
    if targets := reading.names_at(position, through):
        return targets
    if phrase.head in ("it", "him", "them") and phrases[position - 1].kind != "i":
        return reading.referents.of_object(phrase.head, [*reading.main, *reading.objects], subject)
    is_apposition = phrases[position + 1].kind == "," and phrases[position + 3].kind != "V"
    if phrase.head in v.NOUNS and is_apposition and phrases[position + 2].names:
        return phrases[position + 2].names
    return (phrase.term,) if phrase.term and not phrase.term.tentative else ()
