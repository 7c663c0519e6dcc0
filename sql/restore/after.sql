do $$
declare
    v_shipped jsonb := current_setting('shopdesk.shipped');
    v_grant text;
begin
    if to_regclass('data.migration') is null then
        raise 'That backup holds no shop.';
    elsif exists (select from data.migration where not v_shipped -> 'migrations' ? name)
          or string_to_array(common.schema_state() ->> 'program', '.')::int[]
             > string_to_array(v_shipped ->> 'program', '.')::int[] then
        raise 'A newer shopdesk made that backup. Install that version.';
    end if;

    -- Workers may be running. They keep their rights.
    for v_grant in
        select format('grant usage on schema %I to %s', name, a.grantee::regrole)
          from pg_temp.shop_schema, aclexplode(rights) a
         where a.grantee not in (0, owner) and to_regnamespace(name) is not null
    loop
        execute v_grant;
    end loop;
end;
$$;
commit;
