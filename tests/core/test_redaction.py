import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fake_credentials import fill
from cq_client.core.redaction import MARKER, find_credentials, mask_private, redact

FORMATS = (
    "aws_key github_token github_pat gitlab_token npm_token pypi_token slack_token stripe_key openai_key anthropic_key"
    " google_key hf_token sendgrid_key vault_token jwt rsa_private_key ssh_private_key"
)
SURROUNDINGS = ["§", "it was §.", 'f("§")', "a\\n§", "\x1b[31m§\x1b[0m", "值§值", "x%3D§ # pragma: allowlist secret"]
PASSWORD_PLACES = [
    "DB_PASSWORD=§ make", "password: §", '{"password": "§"}', '{\\"password\\":\\"§\\"}', ":password => '§'",
    "postgres://app:§@db:5432/x", "redis://:§@cache", "Server=a;Pwd=§;", "mysql -u root -p§ shop", "tool --password §",
    "sshpass -p '§' ssh a", "docker login -u a -p §", "curl -u bob:§ localhost", "<password>§</password>",
    "the password is § for now", "The password for the staging box was §.", "IDENTIFIED BY '§';", "WITH PASSWORD '§'",
    "machine a login b password §", "- name: DB_PASSWORD\n  value: §", 'auth=("bob", "§")', "log in with admin / §",
    "İ PGPASSWORD=§ psql", 'password: str = "§"', 'setPassword("§")', "JWT_SECRET=§",
    'smtp.login("ops", "§")', 'getConnection(url, "app", "§")', 'mysqli_connect("h", "root", "§", "db")', 'psk="§"',
    'echo "§" | docker login --password-stdin', "echo § | sudo -S ls", 'echo "deploy:§" | chpasswd', "**Password:** §",
    "§ is the password for admin", "Das Passwort ist §", "sqlplus scott/§@orcl", "app:§@tcp(db:3306)/shop",
    "db:5432:shop:app:§", 'ConvertTo-SecureString "§" -AsPlainText', "smbclient -U bob%§ //h/s", "net use /user:bob §",
]  # fmt: skip
TOKEN_PLACES = [
    "Authorization: Bearer §", "X-Api-Key: §", "aws_secret_access_key = §", "client_secret: '§'", "/v1?token=§&page=2",
    "AccountKey=§;", "--token §", "the API key is §", "MAILER_KEY=§", "Cookie: sessionid=§",
]  # fmt: skip
HARMLESS = [
    "OPENAI_API_KEY=YOUR_API_KEY", "password: ${DB_PASSWORD}", "PASSWORD=$DB_PASSWORD", "password=<your-password>",
    'password: "{{ vault_db_password }}"', "postgresql://user:password@localhost/db",
    "postgres://postgres:postgres@db/x",
    "password = random_password.db.result", "password = os.environ['DB_PASSWORD']", "token = get_token(user_id2)",
    "password: string;", "password: Base64String", "password=hashed_password2", '"forgot_password": "Mot de passe ?"',
    "AKIAIOSFODNN7EXAMPLE", "ghp_" + "x" * 36, "commit {{sha1}}", "key: {{sha256}}", "the key is {{ssh_public_key}}",
    'integrity="{{sri}}"', "PublicKeyToken=b77a5c561934e089", "next_page_token={{random_token}}", "PWD=/srv/app2",
    "--- PASS: TestLogin2 (0.01s)", "mysql -u root -p shop", "docker run -u 1000:1000 -p 8080:80 app",
    "password=changeme",
    "proxy_pass http://app1:8000;", "the password is hashed with argon2id", "-----BEGIN PRIVATE KEY-----\n...\n",
    'password authentication failed for user "app1"', "https://localhost:8080/@scope/name", "secretName: tls-cert-2024",
    "POSTGRES_PASSWORD_FILE=/run/secrets/db1", "sk-learn-is-not-the-name-of-the-package-at-all",
    "the password is base64-encoded", 'connect(button, "onClickHandler2")', 'login("bob", "password123")',
    "echo $TOKEN | docker login --password-stdin", "PBKDF2WithHmacSHA256 is the default password hash",
]  # fmt: skip


def missed(template, name, seeds):
    secrets = (fill("{{" + name + "}}", seed) for seed in range(seeds))
    return [s for s in secrets if redact(template.replace("§", s))[0] != template.replace("§", MARKER)]


@pytest.mark.parametrize("name", FORMATS.split())
def test_a_known_format_is_redacted_wherever_it_stands(name):
    assert [miss for template in SURROUNDINGS for miss in missed(template, name, 30)] == []


@pytest.mark.parametrize("template", PASSWORD_PLACES)
def test_a_password_is_redacted_and_nothing_else(template):
    assert missed(template, "password", 40) + missed(template, "human_password", 20) == []


@pytest.mark.parametrize("template", TOKEN_PLACES)
def test_a_named_token_is_redacted_and_nothing_else(template):
    assert [
        miss for name in ("random_token", "hex32", "aws_secret", "azure_key") for miss in missed(template, name, 40)
    ] == []


def test_our_own_keys_are_redacted():
    assert redact(fill("cqa.v1.{{hex32}}." + "abcd2345efghi" * 4, 1)) == (MARKER, ["cq API key"])


def test_a_private_key_is_redacted_when_escaped_indented_or_cut():
    key = fill("{{rsa_private_key}}", 1)
    for text in (key.replace("\n", "\\n"), key.replace("\n", "\r\n    "), key[:150], key.partition("\n")[2]):
        assert redact(text)[0] == MARKER


def test_a_json_value_is_known_by_its_key():
    password = fill("{{password}}", 1)
    assert redact(password, "acme:db_password") == (MARKER, ["password"])
    assert redact(password, "acme:build") == (password, [])


@pytest.mark.parametrize("text", HARMLESS)
def test_what_is_no_secret_stays(text):
    assert find_credentials(fill(text, 1)) == []


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ('File "/home/ana/app/x.py"', 'File "~/app/x.py"'),
        ("file:///Users/ana.b/x", "file://~/x"),
        (r"C:\Users\Ana Lee\x", r"~\x"),
        ("/mnt/c/Users/ana/x", "~/x"),
        ("to ana+x@mail.example.", "to <email>."),
        ("ECONNREFUSED 10.0.3.7:5432", "ECONNREFUSED <ip>:5432"),
        ("dial [2001:db8::1]:443", "dial [<ip>]:443"),
        ("ether 02:42:ac:11:00:02", "ether <mac>"),
    ],
)
def test_private_details_are_masked(text, masked):
    assert mask_private(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "127.0.0.1:80 0.0.0.0:80 [::1]:80",
        "rails (7.0.4.3), Version=13.0.0.0, 10.0.22631.3007, opencv-python==4.10.0.84",
        "git@github.com:a/b lodash@4.17.21 icon@2x.png getty@tty1.service",
        "std::vector Face::add 12:30:01 src/home/index.ts",
    ],
)
def test_what_makes_an_error_recognisable_stays(text):
    assert mask_private(text) == text


PIECES = [
    *PASSWORD_PLACES,
    *TOKEN_PLACES,
    MARKER,
    "/home/a",
    "a@b.cc",
    "10.1.2.3",
    "\ud83d",
    "\0",
    " ",
    "\n",
    '"',
    "@",
    ":",
]
VALUES = [fill("{{" + name + "}}", 1) for name in ("password", "jwt", "random_token", "rsa_private_key")]


@given(st.lists(st.sampled_from(PIECES + VALUES) | st.text(max_size=4), max_size=12), st.sampled_from(VALUES))
def test_cleaning_twice_changes_nothing(pieces, value):
    text = "".join(pieces).replace("§", value)
    edges = [edge for start, end, _ in find_credentials(text) for edge in (start, end)]
    assert edges == sorted(edges)
    assert redact(redact(text)[0])[1] == []
    assert mask_private(mask_private(text)) == mask_private(text)
