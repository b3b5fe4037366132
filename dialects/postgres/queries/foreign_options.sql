-- A list for OPTIONS, made of the array "given". A value that may hold a secret never leaves the server.
SELECT string_agg(format('%I %L', option_name, CASE
    WHEN option_name IN ('password_required', 'key') AND option_value ~* '^(true|false|on|off|yes|no)$' THEN option_value
    WHEN option_name ~* 'pass(_?word|wd|phrase|code|$)|pwd|secret|token|jwt|credential|authoriz|cookie|header|^program$'
        OR option_name ~* '(^|_)(pw|auth|keys?)$' AND option_name !~* '(primary|foreign|partition|sort|row)_keys?$'
        OR option_name ~* '(^|api|access|private|account|client|license|sa|auth|encryption)_?key'
        OR option_value ~* '(password|passwd|pwd|secret|token|key|sig|signature)\W?\s*[=:]|:[^/@]*@|\w/\S+@|bearer\s'
        THEN '********'
    ELSE option_value
END), ', ' ORDER BY option_name COLLATE "C")
FROM pg_options_to_table(given)
