-- psql reads this, then the backup, then after.sql, all as one transaction: see db/backup.c.
\set ON_ERROR_STOP on
\set VERBOSITY terse
begin;
set local client_min_messages = warning;
set local shopdesk.checks_version = on;
select pg_advisory_xact_lock(hashtext('shopdesk migrate'));
select set_config('shopdesk.replace', :'replace', true), set_config('shopdesk.shipped', :'shipped', true);

create temporary table shop_schema on commit drop as
select nspname as name, nspacl as rights, nspowner as owner from pg_namespace
 where to_regclass('data.migration') is not null
   and nspname in ('data', 'internal', 'common', 'agent', 'customer', 'staff', 'jobs', 'intake',
                   'timer', 'admin', 'report', 'mail_in');

select exists (select from shop_schema) as has_shop \gset
\if :has_shop
\include :quiesce
do $$
declare
    v_has_pages boolean := false;
begin
    if to_regclass('data.page') is not null then
        v_has_pages := exists (select from data.page);
    end if;
    if not current_setting('shopdesk.replace')::boolean and (
            v_has_pages or exists (select from data.conversation)
            or exists (select from data.product where not is_demo)
            or exists (select from data.customer_order where not is_demo)
            or exists (select from data.supplier where not is_demo)
            or exists (select from data.faq_entry where not is_demo)) then
        raise 'This shop has data of its own. To put the backup in its place, add --replace.';
    end if;
    execute format('drop schema %s cascade', (select string_agg(name, ', ') from shop_schema));
end;
$$;
\endif
