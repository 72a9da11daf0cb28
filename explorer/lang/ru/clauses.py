"""Facts stated by verbs. The parser proposes subjects and objects, and case and word order check them."""

from collections.abc import Iterator
from itertools import pairwise, product

from explorer.lang.found import Cue, Phase
from explorer.lang.ru import vocabulary as v
from explorer.lang.ru.frames import FRAMES, Frame
from explorer.lang.ru.morphology import VERBS, readings
from explorer.lang.ru.phrases import Holders, Layout, Link, Phrase, cases_of, preposition_of, role_of
from explorer.lang.ru.tokens import DASHES, Entity, Token
from explorer.lang.word_lists import listed

REACH = 16
_PRONOUNS = {"он": "masc", "она": "femn"}
_PHASES = listed("начать начинать стать продолжать продолжить успеть")
_CEASES = listed("перестать прекратить")
_MUTUAL = listed("развестись пожениться")
_DONE_TO = listed("уволить исключить принять избрать развести")
_BODIES = listed("состав структура правление")
_BREAKS = frozenset(",;:")


def verb_lemma(token: Token) -> str:
    if token.lower == "замужем":
        return token.lower
    if not token.is_russian or token.pos not in ("VERB", "AUX", "ADJ"):
        return ""
    verbal = (r for r in readings(token.lower) if r.pos in VERBS or r.pos == "ADJS")
    return next((reading.lemma for reading in verbal), "")


def _marks(token: Token) -> frozenset[str]:
    lemma = verb_lemma(token)
    return next((reading.marks for reading in readings(token.lower) if reading.lemma == lemma), frozenset())


def _is_predicate(token: Token) -> bool:
    return token.pos == "VERB" and not _marks(token) & {"PRTF", "INFN"}


class Clauses:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.line = layout, layout.line

    def links(self) -> Iterator[Link]:
        for verb, token in enumerate(self.line.tokens):
            frames = FRAMES.get(verb_lemma(token))
            if not frames or self.layout.name_at(verb) or (negated := self._polarity(verb)) is None:
                continue
            subjects = self.subjects(verb)
            start, stop = self._clause(verb)
            lemmas = {word.lemma for word in self.line.tokens[start:stop] if word.is_russian}
            # «35% в» is a stake, and «35% сбережений в» is not.
            lemmas |= {"%" for a, b in pairwise(self.line.tokens[start:stop]) if (a.text, b.lower) == ("%", "в")}
            for frame in frames if subjects else ():
                if not frame.needs or frame.needs in lemmas:
                    yield from self._filled(frame, verb, subjects, negated)
            if verb_lemma(token) == "продать":
                yield from self._sale(verb, subjects, negated)
            elif len(subjects) == 2 and verb_lemma(token) in _MUTUAL and "с" not in lemmas:
                yield Link(subjects[0], frames[0].relation, subjects[1], negated, self.cue(verb, frames[0].phase))

    def _filled(self, frame: Frame, verb: int, subjects: list[Entity], negated: bool) -> Iterator[Link]:
        marks = _marks(self.line[verb])
        passive = "pssv" in marks
        # «Убит в», «уволен из» and «исключён из» speak of their subject, and «убил в» does not.
        if frame.preposition and verb_lemma(self.line[verb]) in _DONE_TO and not passive:
            return
        if frame.relation in ("located_in", "died_in") and "tran" in marks and not passive:
            return
        # «X основан Y» says what «Y основал X» does.
        swapped = passive and frame.case == "accs" and not frame.preposition
        others = self._objects(verb, frame._replace(case="ablt") if swapped else frame, negated, subjects)
        cue = self.cue(verb, frame.phase)
        for subject, (other, denied) in product(subjects, self._contrasted(others, negated)):
            # Firms' names show no case, but in «ООО «X» принадлежит 60% АО «Y»» it is the stake that belongs.
            is_turned = frame.reverse and frame.relation == "owns" and self._is_stake(other) > self._is_stake(subject)
            agent, patient = (other, subject) if swapped or is_turned else (subject, other)
            if agent.type in frame.subjects and patient.type in frame.objects and _is_apt(frame, agent, patient):
                source, target = (patient, agent) if frame.reverse else (agent, patient)
                yield Link(source, self._membership(frame, target), target, denied or self._is_excluded(subject), cue)

    def _is_stake(self, entity: Entity) -> bool:
        words = (
            self.line.tokens[self.layout.phrases[entity].first : entity.first] if entity in self.layout.phrases else []
        )
        return any(word.text == "%" or word.lower.startswith(("акци", "процент")) for word in words)

    def _membership(self, frame: Frame, body: Entity) -> str:
        """Who leaves a board or a party was its member."""
        words = self.line.tokens[max(0, body.first - 3) : body.stop]
        is_club = any(token.is_russian and token.lemma in v.CLUBS for token in words)
        return "member_of" if (frame.relation, frame.phase) == ("works_at", "ends") and is_club else frame.relation

    def _sale(self, verb: int, subjects: list[Entity], negated: bool) -> Iterator[Link]:
        """The buyer in «X продал Y компании Z» and «Y продан компании Z»."""
        any_name = frozenset({"person", "organization"})
        sold = subjects
        if "pssv" not in _marks(self.line[verb]):
            frames = FRAMES["продать"]
            sold = [entity for frame in frames for entity in self._objects(verb, frame, negated, subjects)][:1]
        buyers = self._objects(verb, Frame("supplies", any_name, "", "datv", any_name, False), negated, subjects + sold)
        for buyer, company in product(buyers, sold):
            if buyer.type in any_name and company.type == "organization":
                yield Link(buyer, "acquired", company, negated, self.cue(verb))

    def cue(self, verb: int, phase: Phase = "") -> Cue:
        line, marks = self.line, _marks(self.line[verb])
        first = verb - (line[verb - 1].pos == "AUX" or "INFN" in marks)
        governing = verb_lemma(line[first])
        if governing in _CEASES:
            phase = "ends"
        elif not phase and "pres" in marks:
            phase = "holds"
        elif not phase and "past" in marks and "pssv" not in marks:
            phase = "held" if "impf" in marks or governing == "проработать" else "starts"
        return Cue(line[first].start, line[verb].end, phase, is_main="PRTF" not in marks)

    def verbs(self) -> list[tuple[int, int]]:
        at = self.line.sentence.start
        return [(token.start - at, token.end - at) for token in self.line.tokens if token.pos in ("VERB", "AUX")]

    def _is_excluded(self, entity: Entity) -> bool:
        phrase = self.layout.phrases.get(entity)
        return phrase is not None and self.line[phrase.first - 1 - bool(phrase.preposition)].lower == "не"

    def _contrasted(self, objects: list[Entity], negated: bool) -> list[tuple[Entity, bool]]:
        """«не в X, а в Y» denies the first and states the second."""
        if len(objects) != 1 or not self._is_excluded(objects[0]):
            return [(entity, negated) for entity in objects]
        index = self.layout.after(objects[0])
        start = index + 2 + (self.line[index + 2].pos == "ADP")
        instead = self.layout.starting_at(start) if self.line[index + 1].lower == "а" else None
        return [(objects[0], True)] + ([(instead.entity, False)] if instead else [])

    def holders_of(self, role: int) -> Holders:
        """«X стал директором», «директором назначили X», «X занимал пост директора»."""
        line, first = self.line, self.line.with_attributes(role)
        is_post = line[first - 1].lemma in v.POSTS or (line[first - 2].lower, line[first - 1].lower) == ("одним", "из")
        if not is_post and ("ablt" not in cases_of(line[role]) or line[first - 1].pos == "ADP"):
            return Holders([])
        start, stop = self._clause(role)
        verbs = [i for i in range(start, stop) if verb_lemma(line[i]) in v.APPOINTMENTS]
        verbs = [i for i in verbs if line[i].pos != "AUX" or line[i + 1].pos != "VERB"]
        if not verbs or (negated := self._polarity(verb := min(verbs, key=lambda i: abs(i - role)))) is None:
            return Holders([])
        marks, lemma = _marks(line[verb]), verb_lemma(line[verb])
        phase: Phase = "ends" if lemma in v.DEPARTURES else "starts" if lemma in v.DONE_TO_A_HOLDER else ""
        cue = self.cue(verb, phase)
        cue = cue._replace(start=min(cue.start, line[first].start), end=max(cue.end, line[role].end))
        if "tran" in marks and "pssv" not in marks and lemma in v.DONE_TO_A_HOLDER:
            appointed = Frame("", frozenset(), "", "accs", frozenset(), False)
            return Holders([e for e in self._objects(verb, appointed, False, []) if e.type == "person"], negated, cue)
        return Holders(self.subjects(verb), negated, cue)

    def _clause(self, index: int) -> tuple[int, int]:
        """The tokens around `index` up to a comma either way; the commas of a bracket or a name do not count."""

        def edge(step: int) -> int:
            position, depth = index + step, 0
            while abs(position - index) < REACH + 8 and 0 <= position < len(self.line.tokens):
                text = self.line[position].text
                depth += step * ((text == "(") - (text == ")"))
                if depth < 0 or (not depth and text in _BREAKS and not self.layout.name_at(position)):
                    break
                position += step
            return position

        return edge(-1) + 1, edge(1)

    def _polarity(self, verb: int) -> bool | None:
        """Whether the verb is denied; None if it is only planned, wished or ordered."""
        line, marks = self.line, _marks(self.line[verb])
        start, stop = self._clause(verb)
        if line.sentence.text.endswith("?") or marks & {"futr", "impr"} or line[verb - 1].lower.startswith("буд"):
            return None
        if any(token.text in ("бы", "ли") for token in line.tokens[start : min(stop, verb + 2)]):
            return None
        if "INFN" in marks:
            return self._polarity(verb - 1) if verb_lemma(line[verb - 1]) in _PHASES | _CEASES else None
        is_joined = line[verb - 1].pos in ("AUX", "VERB")
        return line[verb - 1].lower == "не" or (line[verb - 2].lower == "не" and is_joined)

    def subjects(self, verb: int, depth: int = 0) -> list[Entity]:
        line, layout, marks = self.line, self.layout, _marks(self.line[verb])
        start, stop = self._clause(verb)
        if "PRTF" in marks:
            return self._antecedent(start) if verb - start < 3 and line[start - 1].text == "," else self._modified(verb)
        relative = line[start].lemma == "который" and "nomn" in cases_of(line[start])
        proposed = [
            i for i, token in enumerate(line.tokens) if token.head == verb and token.relation.startswith("nsubj")
        ]
        for index in sorted(proposed, key=lambda i: (i > verb, abs(i - verb))):
            if line[index].lemma != "который" and (found := self._named_by(index, verb)):
                return found
        if relative:
            return self._antecedent(start)
        before = [i for i in range(verb - 1, start - 1, -1) if self._could_be_subject(i, verb)]
        after = [i for i in range(verb + 1, stop) if self._could_be_subject(i, verb)]
        earlier = [i for i in range(verb - 1, -1, -1) if _is_predicate(line[i]) and self._agrees(i, verb)]
        if earlier:
            after = [i for i in after if earlier[0] < start and (name := layout.name_at(i)) and name.type == "person"]
        for index in before + after:
            if found := self._named_by(index, verb):
                return found
        if before or any("nomn" in cases_of(line[i]) and line[i].grammar.case == "nomn" for i in proposed):
            return []
        if earlier and depth < 3:
            return self.subjects(earlier[0], depth + 1)
        for index in range(start - 1, -1, -1):
            if self._could_be_subject(index, verb):
                return self._named_by(index, verb)
        # Biographies leave the subject out: «Родился в Твери».
        grammar = line[verb].grammar
        is_elided = grammar.number == "sing" and grammar.gender in ("masc", "femn") and not after
        person = layout.earlier_person(grammar.gender) if is_elided else None
        return [person] if person else []

    def _agrees(self, first: int, second: int) -> bool:
        a, b = self.line[first].grammar, self.line[second].grammar
        return not (a.number and b.number and a.number != b.number) and not (
            a.gender and b.gender and a.gender != b.gender
        )

    def _could_be_subject(self, index: int, verb: int) -> bool:
        token, name = self.line[index], self.layout.name_at(index)
        between = "".join(
            token.text for token in self.line.tokens[min(index, verb) : max(index, verb)] if token.text in "()"
        )
        if between.count("(") != between.count(")"):
            return False
        if name:
            phrase = self.layout.phrases[name]
            is_free = not phrase.preposition and (not phrase.dependent or name.case == "nomn")
            return is_free and "nomn" in phrase.cases and name.case in ("", "nomn")
        return (token.grammar.case == "nomn" and token.pos in ("NOUN", "PRON", "PROPN")) or (
            token.is_latin and index < verb and self.line[index - 1].pos not in ("ADP", "NOUN")
        )

    def _named_by(self, index: int, verb: int) -> list[Entity]:
        """The entity that a subject word is, describes or stands for."""
        line, layout = self.line, self.layout
        token, grammar = line[index], line[verb].grammar
        if gender := _PRONOUNS.get(token.lower):
            own = [e for e in line.entities if e.stop <= index and e.gender == gender and e.case == "nomn"]
            person = own[-1] if own else layout.earlier_person(gender)
            return [person] if person else []
        covering = [p for p in layout.phrases.values() if p.first <= index < p.entity.stop]
        entity = layout.name_at(index) or (covering[-1].entity if covering else None)
        if not layout.name_at(index) and (role := role_of(token)) and (not entity or entity.type == "concept"):
            following = (e for e in line.entities if e.type == "person" and index < e.first < index + 10)
            entity = next((e for e in following if e.case == "nomn" and not index < verb < e.first), None)
            is_anaphor = role not in v.KIN and line[index + 1].pos in ("VERB", "AUX", "ADV") and index < verb
            if not entity and is_anaphor and grammar.number == "sing":
                person = layout.earlier_person(grammar.gender or token.grammar.gender)
                return [person] if person and layout.memory.was_called(person, role) else []
        if not entity or layout.phrases[entity].preposition or "nomn" not in layout.phrases[entity].cases:
            return []
        if entity.gender and grammar.gender and grammar.gender != entity.gender and entity.case != "nomn":
            return []
        head = line[layout.phrases[entity].first]
        if (
            entity.type != "person"
            and head.pos == "NOUN"
            and grammar.gender not in ("", head.reading.gender or grammar.gender)
        ):
            return []
        if grammar.number == "plur":
            lists = (list(layout.with_conjuncts(other)) for other in line.entities if other.type == entity.type)
            return next((members for members in lists if entity in members), [entity])
        return [entity]

    def _antecedent(self, start: int) -> list[Entity]:
        entity = self.layout.ending_at(start - 1)
        if not entity or (self.layout.phrases[entity].dependent and entity.type != "person"):
            return []
        word = next((t for t in self.line.tokens[start : start + 3] if t.grammar.case), self.line[start])
        genders = {reading.gender for reading in readings(word.lower) if reading.number == "sing"}
        return [entity] if not entity.gender or entity.gender in genders else []

    def _modified(self, participle: int) -> list[Entity]:
        """«основанная Ивановым компания X»: the name that the participle comes before."""
        cases = cases_of(self.line[participle])
        later = [p for p in self.layout.phrases.values() if participle + 1 < p.first < participle + 7]
        return [p.entity for p in later if p.entity.type != "concept" and not p.preposition and p.cases & cases][-1:]

    def _objects(self, verb: int, frame: Frame, negated: bool, subjects: list[Entity]) -> list[Entity]:
        cases = {frame.case, "gent"} if negated and frame.case == "accs" else {frame.case}
        start, stop = self._clause(verb)
        found = []
        for phrase in self.layout.phrases.values():
            entity, (preposition, own_cases, dependent) = phrase.entity, self._marking(phrase)
            # The goods stand between the verb and the buyer, whose «ООО» shows no case.
            dependent = dependent and frame.relation not in ("supplies", "lent_to") and not frame.needs
            if entity in subjects or preposition != frame.preposition or not cases & own_cases or dependent:
                continue
            if any(self.layout.phrases[other].first <= entity.first < other.first for other in self.line.entities):
                continue
            between = self.line.tokens[min(verb, entity.first) + 1 : max(verb, entity.first)]
            is_near = start <= entity.first < stop and len(between) < REACH
            has_dates = any(token.text.isdigit() for token in between)
            is_clear = not any(token.pos == "VERB" or (token.text in DASHES and not has_dates) for token in between)
            is_parsed = any(token.head == verb for token in self.line.tokens[phrase.first : entity.stop])
            is_left = entity.first < verb and any(_is_predicate(token) for token in self.line.tokens[start:verb])
            is_sure = is_parsed or entity.type != "concept" or not between
            if is_near and is_clear and is_sure and not is_left:
                found.append(entity)
        nearest = sorted(found, key=lambda e: (e.type not in frame.objects | frame.subjects, abs(e.first - verb)))
        fitting = [entity for entity in nearest if entity.type in frame.objects] or nearest
        return list(self.layout.with_conjuncts(fitting[0])) if fitting else []

    def _marking(self, phrase: Phrase) -> tuple[str, frozenset[str], bool]:
        """A name takes the marking of «состав» or of a title before it: «в состав X», «с президентом США X»."""
        line, first = self.line, phrase.first
        if phrase.entity.type == "person":
            for index in range(first - 1, max(-1, first - 8), -1):
                if not (
                    self.layout.name_at(index)
                    or line[index].pos in ("NOUN", "ADJ", "PROPN")
                    or line[index].text in "«»"
                ):
                    break
                if role_of(line[index]) and line[index].grammar.case == phrase.entity.case != "gent":
                    first = index
            if first < phrase.first:
                first = line.with_attributes(first)
        elif (line[first - 2].lemma, line[first - 1].lower) == ("совет", "директоров") or line[
            first - 1
        ].lemma in _BODIES:
            first -= 1 + (line[first - 1].lower == "директоров")
            first -= line[first - 1].lemma == "состав"
            return preposition_of(line[first - 1]), cases_of(line[first]), False
        if first < phrase.first and line[first - 1].pos == "ADP":
            return preposition_of(line[first - 1]), phrase.cases, False
        return (
            phrase.preposition,
            phrase.cases,
            phrase.dependent and first == phrase.first and phrase.entity.case in ("", "gent"),
        )


def _is_apt(frame: Frame, agent: Entity, patient: Entity) -> bool:
    """An everyday noun makes no fact: «приложение использует данные» tells an analyst nothing."""
    concepts = [entity for entity in (agent, patient) if entity.type == "concept"]
    needs_a_name = frame.relation == "uses" and frame.preposition and not frame.reverse
    if needs_a_name or frame.relation in ("created", "owns"):
        return all(entity.name != entity.name.lower() for entity in concepts)
    return all(entity.specificity >= 0.5 for entity in concepts)
