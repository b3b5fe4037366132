SELECT datname,
    datname = current_database(),
    datname <> current_database()
        AND (datistemplate OR datname IN ('rdsadmin', 'cloudsqladmin', 'alloydbadmin', 'azure_maintenance', 'azure_sys')),
    CASE
        WHEN datname = current_database() THEN NULL
        WHEN NOT datallowconn OR datconnlimit = -2 THEN 'the database accepts no connections'
        WHEN NOT has_database_privilege(oid, 'CONNECT') THEN 'the role lacks the CONNECT privilege'
    END
FROM pg_database
WHERE datname NOT IN ('template0', 'template1') OR datname = current_database()
