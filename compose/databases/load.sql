-- One transaction for pgbench: add a payment, and raise one that others also raise.
\set account random(0, 99)
\set popular random(1, 3)
BEGIN;
INSERT INTO payments (account, amount) VALUES ('a' || :account, 1);
UPDATE payments SET amount = amount + 1 WHERE id = :popular;
COMMIT;
