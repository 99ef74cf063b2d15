"""Keeping a scholar's list of published claims."""

import hashlib

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from acrostica.accounts.models import User
from acrostica.errors import Refusal
from corpora.app.bulk import erase
from corpora.text.letters import fold
from workbench.claims.entries import Entry, check, read_claims
from workbench.models import Claim
from workbench.services.claim_odds import seek_soon
from workbench.services.marks import claims_changed

MOST_CLAIMS = 200_000  # of anyone but the site's owner


def import_claims(*, owner: User, data: bytes, shared: bool = False) -> dict[str, int]:
    """Add the claims of a spreadsheet. Importing it again adds nothing."""
    entries = set(listed := read_claims(data))
    created = _add(owner, listed, shared)
    return {"created": created, "unchanged": len(entries) - created}


def add_claim(*, owner: User, entry: Entry, shared: bool = False) -> Claim:
    check(entry)
    _add(owner, [entry], shared)
    return Claim.objects.get(owner=owner, digest=_fields(entry)["digest"])


@transaction.atomic
def _add(owner: User, entries: list[Entry], shared: bool) -> int:
    wanted = {fields["digest"]: fields for fields in map(_fields, entries)}
    hers = Claim.objects.filter(owner=owner, digest__in=wanted)
    known = set(hers.values_list("digest", flat=True))
    if shared:
        hers.update(shared=True)
    new = [Claim(owner=owner, shared=shared, **wanted[key]) for key in wanted if key not in known]
    if (
        not owner.is_superuser
        and Claim.objects.filter(owner=owner).count() + len(new) > MOST_CLAIMS
    ):
        raise Refusal(f"You may keep {MOST_CLAIMS:,} claims. Delete some first.")
    Claim.objects.bulk_create(new, batch_size=2000, ignore_conflicts=True)
    claims_changed(owner, (fields["folded"] for fields in wanted.values()), shared=shared)
    seek_soon(owner.pk)
    return len(new)


def _fields(entry: Entry) -> dict[str, str]:
    digest = hashlib.sha256("\0".join(entry).encode()).hexdigest()[:32]
    return entry._asdict() | {"digest": digest, "folded": fold(entry.acrostic)}


@transaction.atomic
def edit_claim(claim: Claim, *, entry: Entry, shared: bool) -> None:
    check(entry)
    fields = _fields(entry) | {"shared": shared} | ({"odds": None} if entry != claim.entry else {})
    try:
        Claim.objects.filter(pk=claim.pk).update(**fields)
    except IntegrityError:
        raise Refusal("You have another claim that says just this.") from None
    claims_changed(claim.owner, [claim.folded, fold(entry.acrostic)], shared=shared or claim.shared)
    seek_soon(claim.owner_id)


@transaction.atomic
def share_claims(*, owner: User, claims: QuerySet, shared: bool) -> int:
    """Share or unshare those of the claims that are hers. Returns how many changed."""
    chosen = claims.filter(owner=owner, shared=not shared)
    if letters := list(chosen.values_list("folded", flat=True)):
        chosen.update(shared=shared)
        claims_changed(owner, letters, shared=True)
    return len(letters)


@transaction.atomic
def remove_claims(*, owner: User, claims: QuerySet) -> int:
    """Remove those of the claims that are hers. Returns how many."""
    chosen = claims.filter(owner=owner)
    if rows := list(chosen.values_list("folded", "shared")):
        erase(chosen)
        letters, shared = zip(*rows, strict=True)
        claims_changed(owner, letters, shared=any(shared))
    return len(rows)
