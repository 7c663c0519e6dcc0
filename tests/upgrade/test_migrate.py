"""What `migrate` does when the scripts of one version differ from those of the last."""

import shutil
import subprocess

import pytest
from harness import BINARY, ROOT
from harness.system import clean_environment

FIRST = """
    create or replace function timer.gone() returns void language sql as '';
    create or replace function internal.retyped() returns int language sql as 'select 1';
    create or replace function internal.widened(a int) returns int language sql as 'select a';
    create or replace function internal.borrowed() returns int language sql as 'select 3';
    create or replace function internal.hook() returns trigger language plpgsql
        as 'begin return null; end';
    create or replace trigger gone after insert on data.ticket execute function internal.hook();"""
SECOND = """
    create or replace function internal.retyped() returns text language sql as 'select ''one''';
    create or replace function internal.widened(a int, b int = 1) returns int language sql
        as 'select a + b';
    create or replace function internal.hook() returns trigger language plpgsql
        as 'begin return null; end';"""
USERS_OWN = """
    create function timer.mine() returns void language sql as '';
    create function public.my_hook() returns trigger language plpgsql as 'begin return null; end';
    create trigger mine after insert on data.ticket execute function public.my_hook();
    create view public.my_view as select internal.borrowed(), internal.money(5);"""


@pytest.fixture
def migrate_with(shop, tmp_path):
    """migrate_with(script) runs a copy of the program that has one more file of functions."""
    shutil.copytree(ROOT / "sql", tmp_path / "sql")
    (tmp_path / "build").mkdir()
    binary = shutil.copy(BINARY, tmp_path / "build")

    def migrate(script):
        (tmp_path / "sql/functions/more.sql").write_text(script)
        env = clean_environment(DATABASE_URL=shop.database_url)
        return subprocess.run([binary, "migrate"], env=env, capture_output=True, text=True)

    return migrate


def test_what_the_scripts_no_longer_define_is_dropped_and_users_own_objects_stay(
    shop, migrate_with
):
    assert migrate_with(FIRST).returncode == 0
    shop.sql(USERS_OWN)
    second = migrate_with(SECOND)

    assert second.returncode == 0 and "internal.borrowed" in second.stderr, second.stderr
    assert shop.sql("select internal.retyped(), internal.widened(1), * from public.my_view") == [
        {"retyped": "one", "widened": 2, "borrowed": 3, "money": "$5"}
    ]
    assert {"gone", "mine"} & set(shop.sql("select jobs.timers()")[0]["timers"]) == {"mine"}
    assert shop.sql("select tgname from pg_trigger where tgname in ('gone', 'mine')") == [
        {"tgname": "mine"}
    ]

    shop.sql("drop view public.my_view")
    shop.cli("migrate")
    assert not shop.sql("select 1 from pg_proc where proname in ('borrowed', 'retyped', 'hook')")


def test_an_older_program_does_not_put_its_functions_back(shop, migrate_with):
    [was] = shop.sql("select program_version from data.shop")
    shop.sql("update data.shop set program_version = '0.100.0'")
    older = migrate_with(FIRST)
    shop.sql("update data.shop set program_version = %s", was["program_version"])

    assert older.returncode != 0 and "A newer shopdesk" in older.stderr
    assert not shop.sql("select 1 from pg_proc where proname = 'gone'")


def test_the_first_release_is_told_so_before_it_runs_a_script(shop):
    with shop.connect() as release, pytest.raises(Exception, match="A newer shopdesk"):
        release.execute("""
            begin; set local check_function_bodies = off;
            select pg_advisory_xact_lock(hashtext('shopdesk migrate'));
            select common.schema_state()""")
