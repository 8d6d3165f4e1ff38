"""What to call a set of rules in front of playtesters."""

from contextlib import suppress
from hashlib import sha256

from designlab.errors import InputError
from designlab.model import Rules
from designlab.versions import saved_versions


def version_name(rules: Rules) -> str:
    """That of the saved version with just these rules. Others get a tag that tells one draft from the next."""
    for name, path in saved_versions(type(rules)).items():
        with suppress(InputError):
            if type(rules).load(path) == rules:
                return name
    tag = sha256(rules.model_dump_json().encode()).hexdigest()[:4]
    return "Standard rules" if rules == type(rules)() else f"Draft {tag}"
