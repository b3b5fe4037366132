-- Each server has only some of these.
SHOW GLOBAL VARIABLES WHERE variable_name IN (
    'partial_revokes', 'server_uuid', 'gtid_executed',
    'hostname', 'datadir', 'log_bin', 'server_id', 'gtid_domain_id', 'gtid_binlog_state', 'gtid_slave_pos',
    'wsrep_on', 'wsrep_cluster_name', 'wsrep_cluster_address')
