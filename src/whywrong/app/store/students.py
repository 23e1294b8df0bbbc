"""A class's students, and finding the same ones again in the next file."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, replace

from whywrong.app.store.database import Db, insert, one
from whywrong.app.store.encoding import decoded, encoded
from whywrong.records import InputError
from whywrong.tables import Student
from whywrong.tables.students import Register

_SELECT = "SELECT name, section, identity, id, class_id FROM students"


@dataclass(frozen=True, slots=True)
class Member:
    """A student in a class."""

    name: str
    """As shown."""
    section: str
    """From the file's own class column."""
    identity: Student
    """Empty where the file told only which row was theirs."""
    id: int = 0
    """0 until they are stored."""
    class_id: int = 0


def members(db: Db, class_id: int) -> list[Member]:
    rows = db.execute(f"{_SELECT} WHERE class_id = ? ORDER BY section, name COLLATE NOCASE", (class_id,))
    return [_member(*row) for row in rows]


def member(db: Db, id: int) -> Member:
    return _member(*one(db, "student", f"{_SELECT} WHERE id = ?", id))


def _member(name: str, section: str, identity: str, id: int, class_id: int) -> Member:
    return Member(name, section, decoded(Student, identity), id, class_id)


def matches(known: Sequence[Member], arriving: Sequence[Member]) -> list[Member | None]:
    """Who each newcomer is: by an id; or by a name that only one has on each side, where no id says otherwise."""
    register = Register(old.identity for old in known)
    found = [next((known[place] for place in register.find(new.identity)), None) for new in arriving]
    for with_section in (True, False):
        taken = {old.id for old in found if old}
        by_name = defaultdict(list)
        for old in known:
            if old.id not in taken:
                by_name[_name(old, with_section)].append(old)
        seeking = Counter(_name(new, with_section) for new, old in zip(arriving, found, strict=True) if not old)
        for place, new in enumerate(arriving):
            name = _name(new, with_section)
            if not found[place] and seeking[name] == 1 == len(by_name[name]) and _may_be(new, by_name[name][0]):
                found[place] = by_name[name][0]
    return found


def _name(who: Member, with_section: bool) -> Hashable:
    return who.identity.words, who.section if with_section else ""


def _may_be(new: Member, old: Member) -> bool:
    ours, theirs = ({account.partition(":")[0] for account in who.identity.accounts} for who in (new, old))
    is_elsewhere = new.section and old.section and new.section != old.section
    return bool(new.identity.words) and not is_elsewhere and not ours & theirs


def enrol(db: Db, assignment_id: int, arriving: Sequence[Member]) -> tuple[list[int], int]:
    """Seat them at an assignment. Give each one's id, and how many were known by their name alone."""
    (class_id,) = one(db, "assignment", "SELECT class_id FROM assignments WHERE id = ?", assignment_id)
    ids, by_name = [], 0
    for new, old in zip(arriving, matches(members(db, class_id), arriving), strict=True):
        # Moodle numbers its participants afresh for each assignment.
        lasting = replace(new.identity, moodle_id="")
        if old is None:
            id = insert(
                db, "students", class_id=class_id, name=new.name, section=new.section, identity=encoded(lasting)
            )
        else:
            id, is_sure = old.id, old.identity.is_(lasting)
            by_name += not is_sure
            # A name never links one id to another, since marks go back to a platform by those ids.
            identity = _joined(old.identity, lasting) if is_sure or not old.identity.accounts else old.identity
            change = "UPDATE students SET section = ?, identity = ? WHERE id = ?"
            db.execute(change, (new.section or old.section, encoded(identity), id))
        db.execute("INSERT OR IGNORE INTO seats VALUES (?, ?, ?)", (assignment_id, id, encoded(new.identity)))
        ids.append(id)
    return ids, by_name


def seated(db: Db, assignment_id: int) -> dict[int, Student]:
    """By student: the ids in the assignment's own file, with any others that are known to go with them."""
    rows = db.execute(
        "SELECT id, name, students.identity, seats.identity FROM seats JOIN students ON id = student_id"
        " WHERE assignment_id = ?",
        (assignment_id,),
    )
    found = {}
    for id, name, *identities in rows:
        known, given = (decoded(Student, text) for text in identities)
        found[id] = replace(_joined(known, given) if known.is_(given) else given, name=name)
    return found


def renamed(db: Db, who: Member, name: str) -> int:
    """Give their id. With a classmate's name, they are that classmate, as when a script came under a file's name."""
    others = [
        other for other in members(db, who.class_id) if other.id != who.id and other.name.casefold() == name.casefold()
    ]
    if not others:
        identity = encoded(replace(who.identity, name=name))
        db.execute("UPDATE students SET name = ?, identity = ? WHERE id = ?", (name, identity, who.id))
    db.execute("UPDATE responses SET student = ? WHERE student_id = ?", (others[0].name if others else name, who.id))
    if not others:
        return who.id
    both = "SELECT 1 FROM seats WHERE student_id IN (?, ?) GROUP BY assignment_id HAVING count(*) > 1"
    if len(others) > 1 or db.execute(both, (who.id, others[0].id)).fetchone():
        raise InputError(f"Another {name} has done the same work, so they are two people. Add an initial to the name.")
    # The teacher has said who this is, so their marks may go back by that classmate's ids.
    seat = "UPDATE seats SET identity = json_patch(?, identity) WHERE student_id = ?"
    db.execute(seat, (encoded(others[0].identity), who.id))
    for table in ("seats", "responses", "attempts", "pages"):
        db.execute(f"UPDATE {table} SET student_id = ? WHERE student_id = ?", (others[0].id, who.id))
    db.execute("DELETE FROM students WHERE id = ?", (who.id,))
    return others[0].id


def _joined(old: Student, new: Student) -> Student:
    return replace(old, **{field: value for field, value in asdict(new).items() if value})
