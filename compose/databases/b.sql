-- Database B: the lookup table, the copy, and the inbox that Spark appends to.
CREATE TABLE accounts (account text PRIMARY KEY, region text);
INSERT INTO accounts
SELECT 'a' || n, (ARRAY['north', 'south'])[n % 2 + 1]
FROM generate_series(0, 99) AS n;

-- `numeric` has no scale here, so B never rounds what A holds.
CREATE TABLE payments (
    id bigint PRIMARY KEY, account text, amount numeric, note text,
    paid_at timestamptz, region text
);

-- Every change that was applied. Its key is the change's identity.
CREATE TABLE history (
    id bigint, lsn bigint, op text, amount numeric, committed_at timestamptz,
    arrival bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    begun_at timestamptz DEFAULT now(),
    sent_by inet DEFAULT inet_client_addr(),
    PRIMARY KEY (id, lsn, op)
);

-- Every record that was not applied. While this has rows, B may differ from A.
CREATE TABLE dead_letters (origin text PRIMARY KEY, problem text, record bytea);

-- The inbox holds nothing. It only gives Spark's rows their columns and types.
CREATE VIEW inbox AS
SELECT payments.*, lsn, op, committed_at, dead_letters.*
FROM payments, history, dead_letters WHERE false;

CREATE FUNCTION apply_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.problem IS NOT NULL THEN
        INSERT INTO dead_letters VALUES (NEW.origin, NEW.problem, NEW.record)
        ON CONFLICT DO NOTHING;
        RETURN NEW;
    END IF;

    INSERT INTO history
    VALUES (NEW.id, NEW.lsn, NEW.op, NEW.amount, NEW.committed_at)
    ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN  -- Debezium or Spark has sent this change before.
        RETURN NEW;
    END IF;

    DELETE FROM payments WHERE id = NEW.id;
    IF NEW.op <> 'd' THEN
        INSERT INTO payments VALUES
        (NEW.id, NEW.account, NEW.amount, NEW.note, NEW.paid_at, NEW.region);
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER apply_change INSTEAD OF INSERT ON inbox
FOR EACH ROW EXECUTE FUNCTION apply_change();
