import pytest

from team_creator.model.output import LOCK_FILE
from team_creator.schemas.common import OwnershipRecord
from team_creator.schemas.lock import LOCK_VERSION, GeneratedRecord, Lock
from team_creator.write.lock import format_lock
from tests.support import commit_files

OWNERSHIP = {"/backend/**": "api", "/backend/app/models/**": "db", "/web/**": "web", "/services/**": "services"}
FILES = """README.md backend/manage.py backend/app/main.py backend/app/util.py backend/app/models/user.py
    services/worker/app/util.py services/worker/app/jobs.py web/src/index.ts web/src/App.tsx web/src/client/sdk.ts
    web/app/(shop)/[id]/page.tsx services/go/internal/store/db.go services/go/server.go services/rust/src/main.rs
    services/jvm/src/main/java/com/shop/web/Controller.java services/rails/app/models/order.rb
    services/net/Orders/OrderService.cs services/php/app/Http/Kernel.php services/php/public/index.php"""


@pytest.fixture
def root(tmp_path):
    ownership = tuple(OwnershipRecord(*line) for line in OWNERSHIP.items())
    lock = Lock(LOCK_VERSION, ownership=ownership, generated=(GeneratedRecord("/web/src/client/**"),))
    files = {LOCK_FILE: format_lock(lock), "services/jvm/src/main/kotlin/Cart.kt": "package com.shop.cart\n"}
    return commit_files(tmp_path / "shop", dict.fromkeys(FILES.split(), "old\n") | files)
