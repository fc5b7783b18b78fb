"""The commands that have a side effect, in the syntax of `rule_tables`."""

DATA_DESTROYING_COMMANDS = """
dropdb dropuser pg_dropcluster pg_resetwal mkfs mkfs.ext4 wipefs: +
manage.py django-admin django: flush|reset_db|reset_schema|drop_test_database|delete_squashed_migrations;
  migrate * zero|0* !--plan; remove_stale_contenttypes
alembic aerich: downgrade !--sql
flask superset: db downgrade|drop*|reset
airflow: db reset|clean|downgrade
rails rake: .. db:drop*|db:reset*|db:purge*|db:rollback*|db:truncate_all|db:seed:replant|db:setup|db:schema:load*
  !RAILS_ENV=test; .. db:structure:load|db:migrate:reset|db:migrate:down*|db:migrate:redo*|VERSION=0 !RAILS_ENV=test
artisan: migrate:fresh|migrate:refresh|migrate:reset|migrate:rollback|db:wipe|queue:clear|queue:flush !--pretend
console doctrine doctrine-migrations symfony: .. *:database:drop|*:schema:drop|d:d:d|d:s:d;
  .. *:fixtures:load|d:f:l !--append;
  .. *:schema:update|*:schema-tool:drop --force; .. *migrations:migrate prev|first|0; .. *migrations:execute --down
phinx cake yii spark: .. rollback|migrate/down|migrate/fresh|migrate/redo|migrate:rollback|migrate:refresh
wp: db reset|drop|clean|import; site empty
drush: sql:drop|sql-drop|site:install|si
prisma: migrate reset; db push --force-reset|--accept-data-loss
drizzle-kit: drop; push* --force
knex: migrate:rollback|migrate:down
sequelize sequelize-cli: db:drop|db:migrate:undo*|db:seed:undo*
typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm: schema:drop|schema:sync|migration:revert
mikro-orm: schema:drop|schema:fresh|migration:down|migration:fresh
node: ace migration:fresh|migration:refresh|migration:reset|migration:rollback|db:wipe|db:truncate
mix: .. ecto.drop|ecto.reset|ecto.rollback|ash.reset|ash_postgres.drop !MIX_ENV=test
dotnet dotnet-ef: .. database drop; .. database update 0
sqlx cargo: .. database|db drop|reset; .. migrate revert
diesel: database reset|drop; migration revert|redo
sea-orm-cli: migrate down|fresh|refresh|reset
flyway: .. clean|undo
liquibase: .. dropAll|drop-all|rollback|rollbackCount|rollback-count|rollbackToDate|rollback-to-date
mvn mvnw gradle gradlew: .. flyway:clean|flyway:undo|liquibase:dropAll|liquibase:rollback;
  .. *flywayClean|*flywayUndo|dropAll
goose migrate dbmate sql-migrate db-migrate node-pg-migrate migrate-mongo soda sqitch yoyo:
  .. down|down-to|drop|reset|redo|rollback|revert
atlas: schema clean; migrate down
supabase: db reset; stop --no-backup; migration down; projects|branches delete
hasura: migrate apply --down; metadata clear
mysqladmin: .. drop
pg_restore: -c|--clean
mongorestore mongoimport: --drop
redis-cli valkey-cli keydb-cli: .. flushall|flushdb|del|unlink
celery: .. purge
rabbitmqctl: reset|force_reset|purge_queue|delete_*
kafka-topics kafka-topics.sh: --delete
docker: volume rm|remove|prune; system|container prune; image prune -a|--all; compose down|rm -v|--volumes;
  rm -v|--volumes; container rm -v|--volumes; compose up -V|--renew-anon-volumes
down: -v|--volumes
minikube kind k3d vagrant: delete|destroy; cluster delete
aws: s3 rm|rb; s3 sync --delete; * delete-*|terminate-*|purge-*
gcloud az gsutil bq doctl rclone mc turso wrangler fly flyctl: .. delete|destroy|rm|rb|purge
heroku: pg:reset|apps:destroy|destroy|addons:destroy
firebase: firestore:delete|database:remove
kubectl oc: delete|drain
terraform tofu terragrunt pulumi cdk: destroy; run-all destroy; state rm; stack rm; workspace delete
crontab: -r
"""
# Subcommands that mean the same in any installed program, including those that no table lists.
GENERIC_DESTROYING_COMMANDS = "*: .. db|database reset|drop|wipe|destroy|purge|downgrade"
GENERIC_SHIPPING_COMMANDS = "*: deploy|publish"
# A statement in the arguments or standard input of a database client.
DATABASE_CLIENTS = """psql pgcli mysql mariadb mycli sqlite3 sqlite duckdb sqlcmd sqlplus cqlsh clickhouse
    cockroach mongo mongosh cypher-shell influx redis-cli valkey-cli usql turso wrangler prisma manage.py rails artisan
    console clickhouse-client wp bq snowsql supabase"""
DESTRUCTIVE_STATEMENT = (
    r"(?i)\bdrop\s+(?:database|schema|table|keyspace|column|owned|role|user|index|view|bucket|measurement)\b"
    r"|\btruncate\s+\S|\b(?:delete\s+from|detach\s+delete|flushall|flushdb|drop_all|delete_all|destroy_all)\b"
    r"|\bupdate\s+\S+\s+set\b|(?:\.|::)(?:drop|dropDatabase|deleteMany|delete|remove|truncate)\("
    r"|\b(?:drop|reset|truncate|wipe)[\w-]*\.sql\b"
)

SHIPPING_COMMANDS = """
git: push !-n; subtree|lfs push; send-email; svn dcommit
ansible-playbook: !--check|--syntax-check|--list-tasks
release-it semantic-release np gh-pages surge clean-publish: +
npm pnpm yarn bun: publish|unpublish|deprecate; npm publish; dist-tag add|rm
cargo: publish|yank|release; workspaces|ws publish
uv poetry pdm hatch flit rye maturin lerna changeset jsr deno vsce ovsx expo wally conan: publish|upload
twine: upload
gem: push|yank
dart flutter: pub publish
mix: hex.publish
pod: trunk push
dotnet nuget: push; nuget push|delete
mvn mvnw: .. deploy|deploy:*|release:perform|release:prepare|jib:build
docker: push; --push; image|compose|manifest push; stack deploy|rm
helm helmfile: install|upgrade|uninstall|delete|rollback|push|apply|sync|destroy
kubectl oc: apply|create|patch|replace|scale|edit|set|cordon; rollout restart|undo
goreleaser: release !--snapshot
mkdocs mike: gh-deploy; deploy --push
pulumi: up|update
terraform tofu terragrunt: apply|import; run-all apply
cdk sam sst serverless sls fly flyctl netlify firebase wrangler vercel kamal cap dep skaffold eb docusaurus railway
  amplify deployctl dokku modal: deploy|publish|up|remove|--prod; * deploy
vercel: --prod; promote|rollback
skaffold: run|delete
azd: up|deploy|provision|down
eas: submit|update
fastlane: .. release|deploy|beta|deliver|pilot|supply
gcloud az: .. deploy|up
aws: s3 sync|cp|mv * s3://*; * deploy|update-*|create-*|put-*
argocd flux: app sync; reconcile
supabase: db push; functions deploy
gh glab: pr|mr create|merge|close; release create|upload|delete*|edit; repo create|delete|archive|rename|edit|sync;
  workflow run; secret|variable set|delete; issue|run|cache delete; api -X=DELETE|--method=DELETE|-X=PUT|--method=PUT
"""

WORK_DISCARDING_COMMANDS = """
git: stash !list|show|create|apply|pop|branch|store; stash drop|clear; clean !-n; reset --hard|--merge|--keep;
  restore !-S|--staged; restore -W|--worktree; checkout -f|--force|-B|--ours|--theirs|-p|--patch;
  switch -f|--force|-C|--force-create|--discard-changes; branch -D|-M|-C|-f|--force; tag -d|--delete|-f|--force;
  update-ref; symbolic-ref * *; replace !-l; reflog expire|delete; gc --prune=now|--prune=all; prune !-n;
  filter-branch|filter-repo; worktree remove -f|--force; submodule deinit|update -f|--force; rm -f|--force !--cached;
  checkout-index -f|--force; read-tree --reset; remote remove|rm|set-url; fetch -f|--force|--prune-tags;
  notes remove|prune
git-filter-repo bfg: +
hg: revert|purge|strip|shelve; update -C|--clean
jj: abandon|restore
svn: revert
"""

FILE_REWRITING_COMMANDS = """
git: add|am|cherry-pick|commit|merge|mv|pull|rebase|revert|rm|switch|checkout|reset; apply !--check|--stat|--numstat;
  stash apply|pop|branch
black isort blue docformatter blacken-docs mdformat: !--check|--check-only|--diff|-c|--show-config
ruff: format !--check|--diff; --add-noqa
yapf autopep8 autoflake clang-format swift-format cmake-format google-java-format sed gsed yq: -i|--replace
perl: -i|-i.*
pyupgrade django-upgrade add-trailing-comma reorder-python-imports phpcbf jscodeshift patch: +
pre-commit prek lefthook: run|autoupdate
lint-staged pretty-quick: !--check
sqlfluff: fix|format
djlint: --reformat !--check
prettier gofmt gofumpt goimports golines shfmt codespell typos misspell: -w
gci: write
jest vitest playwright ava bun react-scripts rstest cypress: -u|--update
go: fmt|fix|generate|get; mod tidy !-diff|--diff; test -update|-update-*|--update
golangci-lint: fmt !-d|--diff
cargo: fmt !--check; fix|update|add|remove; insta accept|review; insta test --accept
rustfmt stylua swiftformat scalafmt scalafix csharpier nixfmt alejandra fourmolu oxfmt yamlfmt sort-package-json:
  !--check|--lint|--test|--dryrun|check|-lint|-dry|--list-different|-c
deno dprint terraform tofu terragrunt zig taplo tombi gleam crystal mix templ forge: fmt|format
  !--check*|-check|-write=false
buf: format -w
dart flutter: format !-o=none|--output=none|--output=show|-o=show
dotnet: format !--verify-no-changes|--check; csharpier !--check|check
rubocop standardrb erb_lint erblint: -a|-A|-x|--auto-gen-config
php-cs-fixer: fix
pint: !--test
rector: process
phpstan: --generate-baseline|-b
psalm: --alter|--set-baseline
ktlint: -F|--format
swiftlint: autocorrect
mvn mvnw: .. spotless:apply|*:format|rewrite:run|versions:set|*javaformat:apply
sbt: .. scalafmt|scalafmtAll|scalafmtSbt|scalafixAll !*--check
manage.py django-admin: makemigrations !--check; makemessages|squashmigrations
nx: format|format:write
hatch rye: fmt !--check
"""
# Options that make any program rewrite files, and options that cancel them.
REWRITING_OPTIONS = (
    "--fix|-fix|--fix-only|--fix-type|--fix-layout|--fix-unsafely|--fix-suggestions|--write|--write-changes|--apply"
    "|--apply-unsafe|--in-place|--inplace|--autofix|--auto-fix|--autocorrect*|--auto-correct*|--bless|--overwrite"
    "|--updateSnapshot|--update-snap*|--update-golden*|--update-baseline*|--update-expected|--update-data|--snapshot-update"
    "|--test-update-snapshots|--force-regen|--regen*|--accept|--inline-snapshot=*fix|--inline-snapshot=fix*"
    "|--inline-snapshot=create*|--inline-snapshot=update*|--inline-snapshot=trim*|--inline-snapshot=review"
    "|--record-mode=all|--record-mode=rewrite"
)
DRY_RUN_OPTIONS = "--help|--version|--dry-run|--dryrun"
REWRITING_VARIABLE = (
    r"(?i)(?:\w*_)?(?:UPDATE|BLESS|OVERWRITE|REGEN(?:ERATE)?|(?:AUTO)?FIX"
    r"|(?:UPDATE|OVERWRITE|REGEN(?:ERATE)?|ACCEPT)_?(?:SNAP|GOLDEN|EXPECT|FIXTURE|BASELINE|TEST)\w*)"
    r"=(?!(?:0|false|no|off|never|none)?$)|(?:TRYBUILD|SNAPSHOTS|TRYCMD)=overwrite"
)

# Programs whose operands name a task or a script. Those in the first list run every operand as a task.
MULTI_TASK_RUNNERS = "make gmake gradle gradlew rake task mage invoke inv turbo sbt run-s run-p npm-run-all"
SINGLE_TASK_RUNNERS = "npm pnpm yarn bun just composer nx lerna poe mise deno bash sh zsh python node ruby tsx ts-node"
# Words in the name of a task or script whose body is unknown.
SHIPPING_WORDS = "deploy publish push release"
RESETTING_WORDS = "reset drop wipe nuke flush destroy truncate purge rollback fresh downgrade recreate"
DATA_WORDS = "db database data schema volume volumes migrate migration migrations redis postgres mysql tables"
REWRITING_WORDS = "fix fmt format reformat autofix bless apply"
HARMLESS_WORDS = """add assemble build bundle changelog check checks compile diff dry generate install lint list local
    notes notification notifications package pre prepare preview process run spec status test tests validate verify"""

# Names of files and directories that tools regenerate, so that deleting or overwriting them loses nothing.
ARTIFACT_NAMES = (
    "__pycache__|node_modules|build|dist|out|target|bin|obj|tmp|temp|.tmp|htmlcov|site|_site|_build|coverage*|.coverage*"
    "|cover.*|reports|test-results|test-reports|junit*|.venv|venv|.tox|.nox|.next|.nuxt|.turbo|.gradle|.nyc_output|.build"
    "|.svelte-kit|.eggs|*cache|*.egg-info|*.pyc|*.pyo|*.o|*.out|*.log|*.tmp|*.prof|*.lcov|*.test|*.tsbuildinfo|null"
)
DATA_FILE_NAMES = ".env|.env.local|*.db|*.sqlite|*.sqlite3|*.duckdb|*.rdb|pgdata|*-data|*_data"
