"""The facts that noun phrases state: roles, appositions, possessives and addresses."""

from itertools import pairwise

from explorer.lang.en import relations as r
from explorer.lang.en import vocabulary as v
from explorer.lang.en.phrases import Phrase
from explorer.lang.en.reading import LOCATED, Names, Predicate, Reading
from explorer.lang.en.tokens import singular
from explorer.lang.ends import Rule
from explorer.lang.found import CONCEPT, EVENT, LOCATION, ORGANIZATION, PERSON, PRODUCT, Cue, Span
from explorer.lang.word_lists import listed

_WITHIN = (*LOCATED, Rule("part_of"))
_ORIGIN = (Rule("citizen_of"), Rule("located_in"))
_HOME = (Rule("located_in"), Rule("lives_in"))
_HEADS_OF_STATE = listed("president prime_minister chancellor king queen emperor")
_OF_FIRMS = listed("ceo chief_executive executive_officer general_manager managing_director deputy_director")
_SETTLEMENTS = listed("city town village state province region island port")
_SETS_UP = listed("found establish open attend form")
_HOLDERS = listed("holder owner co-owner")
_HOLDINGS = listed("stake shareholding holding interest share")
_PERCENT = listed("% percent cent")
_ACTORS = listed("by with against to from for")


def read_noun_phrase(reading: Reading, index: int) -> None:
    phrases = reading.phrases
    phrase, before, after = phrases[index], phrases[index - 1], phrases[index + 1]
    for inner, outer in pairwise(phrase.places):
        reading.add((inner,), LOCATED, (outer,))
    names, said = phrase.names, reading.predicates.get(index) or _continued(reading, index)
    if said:
        reading.predicates[index] = said = said._replace(negated=said.negated or phrase.tags[0] == "!")
        reading.meant[index] = names = names or said.holders
    elif not names:
        names = _described(reading, index)
    is_subject = reading.waiting is None and before.kind not in ("i", "V") and index not in reading.meant
    if is_subject and (not reading.subjects or before.kind in ("x", ";", "w") or after.kind == "V"):
        reading.waiting = names = names or reading.referent(index)
    if phrase.head and phrase.tags != "R" and r.NOT_NOW.isdisjoint(phrase.words):
        later = () if names else _named_later(reading, index)
        verb = phrases[index + (3 if after.kind == "i" else 1)]
        if later and not said and phrase.posts and verb.kind == "V" and verb.words[0] in ("was", "were"):
            said = Predicate(later, Cue(phrase.start, phrase.end, "held"))  # `In 2022 the head of Acme was Ida Berg`.
        _roles(reading, index, names or later, said)
    elif phrase.home:
        reading.add(names, _HOME, (phrase.home,))
    elif isinstance(phrase.owner, Span) and phrase.owner.type == LOCATION and phrase.tags[-2:] == "sN":
        reading.add(phrase.names, LOCATED, (phrase.owner,))
    if is_subject and phrase.head in _HOLDINGS and after.head == "in":
        _own_stake(reading, index)
    if phrase.names and after.head in ("in", "of") and after.kind == "i":
        _placed(reading, index)
    if names or before.kind != "i":
        reading.anchor = names


def _own_stake(reading: Reading, index: int) -> None:
    """`Ida Berg's stake in Acme is 30%`, `Norvik's 30% stake in Acme is carried at cost`. A past one may be sold."""
    stake, _, company, verb, size = (reading.phrases[index + ahead] for ahead in range(5))
    is_sized = size.head in _PERCENT and verb.tags == "b"
    is_present = (
        verb.kind == "V" and (verb.tags == "v" or verb.words[0] in ("is", "remains")) and "being" not in verb.words
    )
    if isinstance(stake.owner, Span) and is_present and (is_sized or not _PERCENT.isdisjoint(stake.words)):
        cue = Cue(stake.start, size.end if is_sized else stake.end, "holds")
        reading.add((stake.owner,), r.ACTIVE["own", ""], company.names, cue)


def _continued(reading: Reading, index: int) -> Predicate | None:
    """The verb of "was head of Acme" also governs "and (as) treasurer of Norvik"."""
    phrases, back = reading.phrases, index - 1
    back -= phrases[back].head == "as"
    if not phrases[index].posts or phrases[index].names or phrases[back].head not in (",", "and", ";"):
        return None
    back -= 1 + (phrases[back - 1].kind in (",", ";"))
    while back > 1 and back not in reading.predicates and phrases[back].kind == "N" and phrases[back - 1].kind == "i":
        back -= 2
    said = reading.predicates.get(back)
    if not said or phrases[index + 1].kind == "V":
        return None
    return Predicate(
        said.holders, Cue(phrases[index].start, phrases[index].end, said.cue.phase, is_main=False), said.negated
    )


def _described(reading: Reading, index: int) -> Names:
    """The name that a common noun is in apposition to, or shares with the noun that it is listed after."""
    phrases = reading.phrases
    phrase, before, earlier = phrases[index], phrases[index - 1], phrases[index - 2]
    if (
        earlier.kind != "N"
        or phrase.tags[-1] in "RD"
        or (phrases[index + 1].kind == "V" and phrases[index + 1].tags != "d")
    ):
        return ()
    kind = v.NOUNS.get(phrase.head.rpartition(" ")[2])
    is_one_post = phrase.posts and singular(phrase.head) == phrase.head
    if not kind and not is_one_post and not (before.kind == "," and phrase.words[0] in ("a", "an")):
        return ()
    names: Names = ()
    if before.kind == "," and earlier.names:
        names = earlier.names[-1:]
    elif before.kind in ("a", ","):
        names = reading.meant.get(index - 2) or (
            reading.meant.get(index - 4, ()) if phrases[index - 3].kind == "i" else ()
        )
    if names and (not kind or names[0].type in (kind, CONCEPT) or kind != PERSON != names[0].type):
        reading.meant[index] = names
        return names
    return ()


def _named_later(reading: Reading, index: int) -> Names:
    """`the head of Acme, Ida Berg,` and `Acme's head is Ida Berg`."""
    phrases = reading.phrases
    end = index + (3 if phrases[index + 1].kind == "i" else 1)
    link, name = phrases[end], phrases[end + 1]
    if phrases[index].head in _SETTLEMENTS and phrases[index + 1].head == "of" and phrases[index].words[0] == "the":
        return phrases[index + 2].names if phrases[index].nation else ()
    if link.kind == "a" and name.names and v.NOUNS.get(name.head) == v.NOUNS.get(phrases[index].head) == PERSON:
        return name.names if end == index + 1 and name.tags[0] == "n" else ()
    if link.kind == "N" and end > index + 1 and link.tags == "N":
        return link.names
    is_copula = link.kind == "V" and link.tags == "b" and phrases[index - 1].kind != "i"
    is_apposition = link.kind == "," and (phrases[end + 2].kind != "V" or phrases[index - 1].kind != "i")
    if name.names and (is_copula or is_apposition) and not name.owner:
        if is_apposition and reading.waiting == ():
            reading.waiting = name.names
        return name.names
    return ()


def _roles(reading: Reading, index: int, names: Names, said: Predicate | None) -> None:
    phrases = reading.phrases
    phrase, link = phrases[index], phrases[index + 1]
    if not names:
        return
    cue = said.cue._replace(end=phrase.end) if said else Cue(phrase.start, phrase.end, asserts=False)
    said = said._replace(holders=names, cue=cue) if said else Predicate(names, cue)
    head = phrase.posts[-1].head if phrase.posts else singular(phrase.head)
    kind = v.NOUNS.get(head.rpartition(" ")[2])
    if not kind and index in reading.meant and names[0].type in (PERSON, LOCATION) and not phrase.posts:
        kind = names[0].type
    if phrase.nation and kind in (PERSON, ORGANIZATION, LOCATION) and not said.negated:
        if head in _HEADS_OF_STATE:
            _posts(reading, phrase, said, "of", (phrase.nation,))
        else:
            reading.add(names, _ORIGIN[kind != PERSON :], (phrase.nation,))
    if phrase.home:
        reading.add(names, _HOME, (phrase.home,), negated=said.negated)
    if owner := phrase.owner:
        beside = phrases[index - 2].names[-1:] if phrases[index - 1].head == "and" else ()  # `Acme and its unit`
        nearest = [*beside, *(reading.waiting or reading.main)]
        owners = reading.referents.of_pronoun(owner, nearest) if isinstance(owner, str) else (owner,)
        _posts(reading, phrase, said, "of" if (head, "of") in r.NOUN_RULES else "by", said.employers or owners)
    if phrase.names or (phrase.nation and head in _SETTLEMENTS and index not in reading.meant):
        return
    if phrase.term and index in reading.predicates and phrase.words[0] in ("a", "an") and not phrase.owner:
        known = [name for name in names if name.type == PRODUCT or name.name.islower()]
        reading.add(known, (Rule("is_a"),), (phrase.term,), cue, said.negated)
    targets = reading.names_at(index + 2, r.BODIES) or reading.names_at(index + 2) if link.kind == "i" else ()
    if head in _HOLDERS and link.head == "of":
        # Whoever holds anything but a stake holds a licence, a note or a record.
        is_stake = singular(phrases[index + 2].head) in r.STAKES
        targets = reading.names_at(index + 2, r.STAKES) if is_stake else () if head == "holder" else targets
    if not targets and link.kind == "i" and phrases[index + 2].kind == "N" and phrases[index + 3].head == "at":
        link, targets = phrases[index + 3], phrases[index + 4].names
    if r.NOUN_RULES.get((head, link.head)) == (Rule("part_of"),):
        targets = targets[:1]  # A unit has one parent; the other names go on with the list that it is in.
    if _posts(reading, phrase, said, link.head, targets):
        return
    if not phrase.owner and (link.head != "of" or phrases[index + 2].head == "board"):
        _posts(reading, phrase, said, "of", said.employers)
    if link.head == "from" and kind in (PERSON, ORGANIZATION):
        reading.add(names, _HOME, [name for name in targets if name.type == LOCATION], negated=said.negated)
    elif link.head in ("in", "within", "on") and kind in (LOCATION, ORGANIZATION, EVENT):
        reading.locate(names, index + 1, cue._replace(phase=""), said.negated)


def _posts(reading: Reading, phrase: Phrase, said: Predicate, preposition: str, targets: Names) -> bool:
    """One fact for each relation among the phrase's posts, with their titles. Whoever leads a firm also works there."""
    titles: dict[tuple[Rule, ...], tuple[int, int]] = {}
    rules_of = {post: r.NOUN_RULES.get((post.head, preposition), ()) for post in phrase.posts}
    if len(phrase.posts) > 1:  # "Treasurer and Director" sits on the board.
        board = r.NOUN_RULES.get(("board member", preposition), ())
        rules_of = {post: board if post.head == "director" else rules for post, rules in rules_of.items()}
    leading = next((rules for rules in rules_of.values() if rules[:1] == (Rule("leads"),)), None)
    for post, rules in rules_of.items():
        rules = leading if leading and rules[:1] in ((Rule("works_at"),), (Rule("leads"),)) else rules
        titles[rules] = titles.get(rules, (post.start,))[0], post.end
    if phrase.posts and all(post.head in _OF_FIRMS for post in phrase.posts):
        targets = [target for target in targets if target.type != LOCATION]  # That is a sales region.
    is_stated = False
    for rules, place in titles.items():
        title = reading.text(*place)
        is_stated |= reading.add(said.holders, rules, targets, said.cue, said.negated, title)
        if not said.negated:
            reading.add(said.predecessors, rules, targets, said.cue._replace(phase="ends"), title=title)
    return is_stated


def _placed(reading: Reading, index: int) -> None:
    """`McGill University in Montreal`, unless the place may be that of the action; `Ida Berg of Acme`."""
    phrase, before = reading.phrases[index], reading.phrases[index - 1]
    name, targets = phrase.names[-1], reading.names_at(index + 2)
    if reading.phrases[index + 1].head == "of":
        if name.type == PERSON:
            is_agent = before.head == "by" and reading.phrases[index - 2].kind == "N"  # `a sale by Ida Berg of Acme`
            reading.add((name,), (Rule("works_at"),), [t for t in targets if t.type == ORGANIZATION and not is_agent])
        elif name.type != CONCEPT:
            reading.add((name,), _WITHIN, [target for target in targets if target.type in (LOCATION, ORGANIZATION)])
    elif name.type != CONCEPT and (before.kind != "V" or before.head in _SETS_UP) and before.head not in _ACTORS:
        reading.add((name,), LOCATED, [target for target in targets if target.type == LOCATION])
