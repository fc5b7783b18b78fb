import pytest

from team_creator.plan.areas.units import list_handwritten_code
from team_creator.plan.concerns import find_concerns
from tests.plan.support import make_profile, make_technology

CASES = {
    "one file": ("login.py", []),
    "two files": ("login.py sso.py", ["/login.py", "/sso.py"]),
    "one directory": ("auth/a.py", ["/auth/**"]),
    "three directories": ("auth/a.py ldap/a.py saml/a.py", ["/auth/**", "/ldap/**"]),
    "five files": ("jwt.py ldap.py login.py mfa.py sso.py", ["/jwt.py", "/ldap.py", "/login.py", "/mfa.py"]),
}


@pytest.mark.parametrize(("paths", "expected"), CASES.values(), ids=CASES)
def test_find_concerns_limits_pattern_count(paths, expected):
    profile = make_profile(paths.split(), stack=[make_technology("PyJWT", "auth")])
    concerns = find_concerns(profile, list_handwritten_code(profile))
    assert [pattern for concern in concerns for pattern in concern.patterns] == expected
