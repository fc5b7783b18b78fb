import subprocess
import time

import pytest

from team_creator.util.redact import find_secrets, redact_command, redact_text

# Concatenated, so that secret scanners do not report this file. Every value is made up.
GITHUB = "ghp" + "_" + "a1B2" * 9
KEY_LINE = "MIIE" + "abc9" * 15
BEGIN, END = "-----BEGIN RSA " + "PRIVATE KEY-----", "-----END RSA " + "PRIVATE KEY-----"

# The text between « and » must be redacted, and the rest must be unchanged.
SECRETS = [
    "STRIPE_KEY=«notReal7Value»",
    "MAILGUN_KEY: '«0a1b2c3d4e5f6a7b»'",
    "smbclient //files/share -U app%«notReal7»",
    "const password = `«notReal7»`;",
    '    storePassword "«notReal7»"',
    "https://«u:FAKE»@example.com/r.git",
    "postgres://«app:p@ss:w0rd»@db:5432/shop",
    "redis://«:hunter2»@cache",
    "https://«0123456789abcdef0123456789»@example.com/r.git",
    f"cloning with «{GITHUB}» failed",
    f"-«{GITHUB}»",
    "id «AKIA" + "IOSFODNN7EXAMPL3».",
    "«xoxb" + "-1234567890-abcdefghij»",
    "«sk-ant" + "-api03-abcdefghijklmnopqrstuvwxyz»",
    "«sk_live" + "_abcdefghijklmnop1234»",
    "«eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2ln»",
    f"{BEGIN}\n«{KEY_LINE}\nab==»\n{END}\nafter",
    f"+{BEGIN}\n«+{KEY_LINE}\n+»{END}",
    f'"{BEGIN}«\\n{KEY_LINE}\\n»{END}"',
    f"{BEGIN}\n«{KEY_LINE}\n{KEY_LINE}»\n\nThe log ends here.",
    "+DB_PASSWORD=«fake»",
    "DB_PASSWORD=«open.sesame»",
    "DB_PASSWORD=«$12345678»",
    'DB_PASSWORD="«$1234.5678»"',
    "token = login(password='«fake»')",
    "-export API_KEY=«abc» # old",
    "PGPASSWORD=«supersecret» psql",
    "AWS_SECRET_ACCESS_KEY = «wJalr/K7MDENG/bPxRfiCY»",
    "  password: «swordfish»\n  user: app",
    "spring.datasource.password=«swordfish»",
    "+  POSTGRES_PASSWORD: «postgres»",
    '{"client_secret": "«a b\\"c»", "id": 4}',
    '{\\"password\\": \\"«hunter2»\\"}',
    "SECRET_KEY: str = '«django-insecure»'",
    "connect(user='app', password='«fake»')",
    ":api_key => '«abc»'",
    "env['AUTH_TOKEN'] = '«abc»'",
    "it ran with `password=«hunter2»`, twice",
    "GET /feed?token=«abc»&page=2",
    "Server=db;Password=«abc»;Database=shop",
    "Authorization: Bearer «letmein»",
    "Authorization: Basic «dXNlcjpwYXNz»",
    "Cookie: «session=abcdef123456; theme=dark»",
    "curl -s -u admin:«hunter» localhost",
    "deploy --token «abc123» --force",
    f"GITHUB_TOKEN=«{GITHUB}»",
    "app:«notReal7»@tcp(db:3306)/shop",
    'sql.Open("mysql", "app:«p@ss/7»@unix(/run/mysqld.sock)/shop")',
    "jdbc:oracle:thin:app/«notReal7»@db:1521/shop",
    "sqlplus app/«notReal7»@db",
    "jdbc:postgresql://db/shop?user=app&password=«notReal7»&ssl=true",
    "jdbc:sqlserver://db;user=app;password=«notReal7»;encrypt=true",
    "host=db user=app password=«swordfish» dbname=shop",
    "Driver={ODBC Driver 18};Uid=app;Pwd=«notReal7»;Encrypt=yes",
    "Server=db;User Id=sa;Password=«swordfish»;",
    "AccountName=shop;AccountKey=«bm90UmVhbA==»;EndpointSuffix=example.com",
    "mongodb+srv://«app:notReal7»@cluster.example.com/shop",
    "postgresql://«app:notReal7»@/shop?host=/run/postgresql",
    "cache:6379,password=«notReal7»",
    "db:5432:shop:app:«notReal7»",
    "POSTGRES_PASSWORD: ${DB_PASSWORD:-«notReal7»}",
    'POSTGRES_PASSWORD: "${PG:-«swordfish»}"',
    ': "${API_TOKEN:=«notReal7»}"',
    "echo ${DB_PASSWORD-«notReal7»}",
    "postgres://app:${DB_PASSWORD:-«notReal7»}@db/shop",
    "spring.datasource.password=${MYSQL_PASS:«swordfish»}",
    '@Value("${app.api-key:«notReal7»}")',
    "SECRET_ENV=«notReal7» uv run pytest",
    "DB_PASSWORD_PROD=«swordfish»",
    "DB_PASSWORD ?= «swordfish»",
    "ENV DB_PASSWORD «notReal7»",
    "set -x API_TOKEN «notReal7»",
    '$env:DB_PASSWORD = "«notReal7»"',
    "define('DB_PASSWORD', '«notReal7»');",
    "'password' => env('DB_PASSWORD', '«notReal7»'),",
    "os.getenv('DB_PASSWORD', '«notReal7»')",
    'os.environ.get("SECRET_KEY", "«swordfish»")',
    'SECRET_KEY = config("SECRET_KEY", default="«notReal7»")',
    'os.environ.get("API_KEY") or "«notReal7»"',
    "const password = process.env.DB_PASSWORD || '«notReal7»'",
    'process.env["JWT_SECRET"] ?? "«notReal7»"',
    'ENV.fetch("DB_PASSWORD", "«notReal7»")',
    'ENV.fetch("DB_PASSWORD") { "«notReal7»" }',
    'System.get_env("DB_PASSWORD", "«notReal7»")',
    'System.getenv("DB_PASSWORD") ?: "«notReal7»"',
    'props.setProperty("db.password", "«notReal7»");',
    'env::var("DB_PASSWORD").unwrap_or("«notReal7»".into())',
    "{{ db_password | default('«notReal7»') }}",
    'const PASSWORD: &str = "«notReal7»";',
    'var dbPassword string = "«notReal7»"',
    'val apiKey: String = "«notReal7»"',
    'char password[] = "«notReal7»";',
    '#define WIFI_PASSWORD "«notReal7»"',
    'SECRET_KEY = b"«notReal7»"',
    'password: SecretStr = SecretStr("«notReal7»")',
    'dataSource.setPassword("«notReal7»");',
    'dbPass = "«notReal7»"',
    "<password>«notReal7»</password>",
    '<db:Password encrypted="false">«swordfish»</db:Password>',
    "<password>\n  «notReal7»\n</password>",
    "<apiKey><![CDATA[«notReal7»]]></apiKey>",
    '<Resource username="app" password="«notReal7»"/>',
    '<add key="ApiKey" value="«notReal7»" />',
    '<property name="connection.password">«notReal7»</property>',
    "<key>API_KEY</key>\n<string>«notReal7»</string>",
    "<name>db.password</name><value>«notReal7»</value>",
    "- name: DB_PASSWORD\n  value: «notReal7»",
    '+  - name: DB_PASSWORD\n+    value: "«swordfish»"',
    "- value: «notReal7»\n  name: DB_PASSWORD",
    '{"name": "API_TOKEN", "value": "«notReal7»"}',
    '{"ParameterKey": "DbPassword", "ParameterValue": "«notReal7»"}',
    'variable "db_password" {\n  type    = string\n  default = "«notReal7»"\n}',
    "mysql -u app -p«notReal7» shop",
    "mysqldump -h db -p'«two words»' shop",
    "docker run --rm mysql:8 mysql -uroot -p«notReal7»",
    "sshpass -p «notReal7» ssh host",
    "docker login -u app -p «notReal7» registry.example.com",
    "echo «notReal7» | docker login -u app --password-stdin",
    "mongosh -u app -p «notReal7»",
    "redis-cli -h cache -a «notReal7» ping",
    "sqlcmd -S db -U sa -P '«notReal7»'",
    "ldapsearch -D cn=admin -w «notReal7»",
    "keytool -list -storepass «notReal7»",
    "openssl rsa -passin pass:«notReal7» -in key.pem",
    "htpasswd -bc users app «notReal7»",
    "tool --password «swordfish» --verbose",
    "tool --password=«swordfish» run",
    'tool --client-secret "«notReal7»"',
    "mvn -Dsonar.token=«swordfish» verify",
    "aws configure set aws_secret_access_key «notReal7»",
    "npm config set //registry.example.com/:_authToken «notReal7»",
    "requirepass «notReal7»",
    "CREATE USER app IDENTIFIED BY '«notReal7»';",
    "CREATE USER app IDENTIFIED BY «notReal7»;",
    "alter user app identified with mysql_native_password by '«notReal7»';",
    "CREATE ROLE app WITH LOGIN PASSWORD '«notReal7»';",
    "alter role app with encrypted password '«notReal7»';",
    "CREATE LOGIN app WITH PASSWORD = '«notReal7»';",
    "SET PASSWORD FOR app = PASSWORD('«notReal7»');",
    'curl -H "X-Api-Key: «swordfish»" localhost',
    "PRIVATE-TOKEN: «swordfish»",
    'headers.set("Authorization", "Bearer «letmein»")',
    "machine example.com login app password «swordfish»",
    "machine example.com\n  login app\n  password «notReal7»",
    "-  password: «swordfish»\r\n",
    "amqp://«app:a/notReal7»@mq/",
    'DSN="app:«notReal7»@(db:3306)/shop"',
    "app:«notReal7»@/shop",
    "redis://db:6379?auth=«notReal7»",
    "https://example.com/blob?sv=2020&sig=«notReal7»",
    "pass: «notReal7»",
    '{"pwd": "«notReal7»"}',
    "PASS=«notReal7»",
    "JWT_KEY: «notReal7»",
    "password: >-\n  «notReal7»",
    "<Parameter name='password'>«notReal7»</Parameter>",
    'flag.String("password", "«notReal7»", "the password")',
    'password: str = Field(default="«notReal7»")',
    'password = """«notReal7»"""',
    'requests.get(url, auth=("app", "«notReal7»"))',
    'DriverManager.getConnection(url, "app", "«notReal7»")',
    "mysqladmin -u root password «notReal7»",
    "rabbitmqctl add_user app «notReal7»",
    'args: ["--password", "«notReal7»"]',
    "Authorization: «notReal7Value»",
]
HARMLESS = [
    "SORT_KEY=created_at",
    "CACHE_KEY=0a1b2c3d4e5f6a7b",
    "const password = `${prefix}-1`;",
    "--- PASS: TestLogin (0.01s)",
    "All tests pass: 42 of 42",
    "pwd=$(pwd)",
    "password:\n  type: string",
    'import type Cart from "alias:@/cart"',
    "http://localhost:8080/users/me@example.com",
    "mkdir -p build/secrets && cp -pr a b",
    "docker run -p 3306:3306 mysql:8",
    "docker run --name mysql -p3306:3306 mysql",
    "docker run --name mongo -p 27017:27017 mongo",
    "mysql -u app -p shop",
    "mysql -h db -P3306 --protocol=tcp",
    'mysql -u app -p"$DB_PASSWORD" shop',
    "psql -p 5432 --no-password shop",
    "pytest -p no:cacheprovider tests/test_password.py",
    "pytest tests/login -p no:randomly",
    "cargo test -p login -p token",
    "cargo test -p uv-auth --features secret-service",
    "go test ./internal/token -run TestPassword",
    "docker build --secret id=npmrc,src=.npmrc .",
    "docker service create --secret db-cert nginx",
    'echo "$TOKEN" | docker login -u app --password-stdin',
    "tool --password-file /run/secrets/db --token $TOKEN",
    "Pass the --password flag to log in.",
    "usage: tool [--token TOKEN] --api-key <key>",
    "ansible-playbook --ask-vault-password site.yml",
    "npm run test:password:unit",
    "npm run token:e2e && php artisan password:reset",
    "SKIP_AUTH=1 MYSQL_ALLOW_EMPTY_PASSWORD=1 make test",
    "make test-token TOKEN=$(TOKEN)",
    "kubectl get secret db -o yaml",
    "${DB_PASSWORD:?set it first} ${DB_PASSWORD:-} ${TOKEN:0:4}",
    "${DB_PASSWORD:-$FALLBACK} ${DB_HOST:-localhost} ${PASSWORD_FILE:-db.txt}",
    "postgres://${DB_USER:-app}:${DB_PASSWORD}@db/shop",
    "SECRET_ENV=staging SECRET_NAME=shop-db PASSWORD_MIN_LENGTH=12",
    "ACCESS_TOKEN_EXPIRE_MINUTES=60 TOKEN_URL=https://example.com/token",
    "TOKENIZERS_PARALLELISM=false RAILS_ENV=test",
    'os.getenv("DB_PASSWORD", "") or os.getenv("DB_HOST", "localhost")',
    'os.environ.get("DB_PASSWORD", None)',
    'fields = ["password", "email"]',
    "request.only('password', 'email')",
    "const token = process.env.TOKEN || ''",
    "user.setPassword(password)",
    "<password>${env.DB_PASSWORD}</password>",
    "<password></password>",
    '<label for="password">Password</label>',
    '<input type="password" name="password" value="">',
    "<PasswordField>Sign in</PasswordField>",
    "usage: login <user> <password> then press Enter",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}",
    "- name: DB_HOST\n  value: db7\n- name: DB_PASSWORD\n  value: $(PASSWORD)",
    "secretName: shop-tls",
    '"jsonwebtoken": "^9.0.3"',
    "CREATE TABLE users (password VARCHAR(255) NOT NULL);",
    "UPDATE users SET password = ? WHERE id = 1",
    "ALTER ROLE app PASSWORD NULL;",
    "Each row is identified by its key.",
    "The default password policy applies to each machine login.",
    "app:${DB_PASSWORD}@tcp(db:3306)/shop",
    "jdbc:oracle:thin:@db:1521/shop",
    "src/auth/password.py:42: error",
    "`app/tokens/`, `config/secrets.yml` and `lib/api_key.rb`",
    "image: postgres:16@sha256:0123456789abcdef",
    "bypass=1 compass: north",
    "git@example.com:team/shop.git and ssh://git@example.com/shop",
    "http://localhost:3000/@vite/client",
    "postgres://app:${DB_PASSWORD}@db/shop",
    "token = lexer.next()",
    "password = request.form['password']",
    "login(password=password, token=self.token)",
    "def login(password: str, token: Token) -> None:",
    "  password: string;",
    "  password: str",
    "if password == other:",
    "API_KEY=$API_KEY TOKEN=<token> SECRET=*** PASSWORD=",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "SECRET_KEY = os.environ['SECRET_KEY']",
    "apiKey: process.env.API_KEY,",
    "API_KEY=your-key-here",
    "id-token: write",
    "find_by(token: @token, api_key: :owner)",
    "const seal = (secret: string): string => {",
    "password: 密碼",
    "WWW-Authenticate: Bearer realm=",
    "credentials: 'include'",
    "max_tokens=4096 token_count=12 PASSWORD_FILE=/run/secrets/db PWD=/app",
    "GOOGLE_APPLICATION_CREDENTIALS=./keys/service.json",
    "Invalid token: expired",
    "The secret: nobody calls it",
    '"password": "Enter your password"',
    'log("password=" + value + "!")',
    "It uses Bearer authentication.",
    "docker login --password-stdin",
    f"A key file starts with {BEGIN} and is never committed.",
    "task-runner-with-a-rather-long-name-that-goes-on",
    "commit 0123456789abcdef0123456789abcdef01234567",
]


# Each row is a command, its redacted form, and the variables that restore its arguments.
COMMANDS = [
    ("SECRET_ENV=notReal7 uv run pytest", 'SECRET_ENV="${SECRET_ENV}" uv run pytest', {"SECRET_ENV": "notReal7"}),
    ("API_KEY='two words' make test", 'API_KEY="${API_KEY}" make test', {"API_KEY": "two words"}),
    (
        "DATABASE_URL=postgres://app:notReal7@db/test pytest",
        'DATABASE_URL=postgres://app:"${DATABASE_PASSWORD}"@db/test pytest',
        {"DATABASE_PASSWORD": "notReal7"},
    ),
    ("run 'redis://:notReal7@cache'", """run 'redis://:'"${PASSWORD}"'@cache'""", {"PASSWORD": "notReal7"}),
    ('run "redis://:notReal7@cache"', 'run "redis://:${PASSWORD}@cache"', {"PASSWORD": "notReal7"}),
    ("mysql -pnotReal7 shop", 'mysql -p"${PASSWORD}" shop', {"PASSWORD": "notReal7"}),
    ("run --api-key notReal7", 'run --api-key "${API_KEY}"', {"API_KEY": "notReal7"}),
    ("mvn -Ddb.password=notReal7 test", 'mvn -Ddb.password="${DB_PASSWORD}" test', {"DB_PASSWORD": "notReal7"}),
    ("run ${DB_PASSWORD:-notReal7}", "run ${DB_PASSWORD}", {"DB_PASSWORD": "notReal7"}),
    (
        "run a://u:first1@a b://u:second2@b",
        'run a://u:"${PASSWORD}"@a b://u:"${PASSWORD_2}"@b',
        {"PASSWORD": "first1", "PASSWORD_2": "second2"},
    ),
    ("SECRET_KEY=test pytest", "SECRET_KEY=test pytest", {}),
]


@pytest.mark.parametrize("marked_text", SECRETS)
def test_redact_replaces_only_the_secret(marked_text):
    prefix, _, remainder = marked_text.partition("«")
    secret, _, suffix = remainder.partition("»")
    redacted = redact_text(prefix + secret + suffix)
    assert redacted == f"{prefix}[REDACTED]{suffix}"
    assert find_secrets(redacted) == []


@pytest.mark.parametrize("text", HARMLESS)
def test_redact_keeps_text_without_secrets(text):
    assert redact_text(text) == text
    assert redact_command(text) == (text, ())


def test_find_secrets_returns_kind_and_line_number():
    secrets = find_secrets(f"one\nTOKEN={GITHUB}\n\nhttps://u:p@example.com\n")
    assert [(secret.kind, secret.line) for secret in secrets] == [("GitHub token", 2), ("password in a URL", 4)]


@pytest.mark.parametrize(
    "unit",
    [
        "://a",
        "eyJ-",
        "token",
        BEGIN,
        "curl ",
        "a",
        " ",
        "password='",
        "${a:",
        "<password>",
        "mysql ",
        "--",
        "SECRET_",
        "value=",
    ],
)
def test_redact_takes_linear_time_on_repetition(unit):
    def measure_seconds(count):
        start = time.process_time()
        assert redact_text(unit * count + "\nAPI_KEY=abc @tcp").endswith("\nAPI_KEY=[REDACTED] @tcp")
        return time.process_time() - start

    assert measure_seconds(20_000) < 30 * measure_seconds(2_000) + 0.2


@pytest.mark.parametrize("line", ["AUTHORIZATION: Basic {}", "COOKIE: sid={}", "CREDENTIALS={}"])
def test_redact_matches_names_in_turkish_capitals(line):
    text = line.replace("I", "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}").format("hunter2abc9")
    assert "hunter2abc9" not in redact_text(text)


def expand_arguments(command, env):
    return subprocess.check_output(["/bin/sh", "-c", rf"printf '%s\n' {command}"], env=env)


@pytest.mark.parametrize(("command", "expected", "env"), COMMANDS)
def test_redact_command_references_variables(command, expected, env):
    assert redact_command(command) == (expected, tuple(env))
    assert expand_arguments(expected, env) == expand_arguments(command, {})
    assert find_secrets(expected) == [] or not env


def test_redact_command_keeps_operator_after_secret():
    assert redact_command("export API_KEY=notReal7;pytest")[0] == 'export API_KEY="${API_KEY}";pytest'
