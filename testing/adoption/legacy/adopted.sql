-- What must hold after one run before Firnid (customer "before") and two with it ("after" and "again").
DO $$
BEGIN
    ASSERT (SELECT count(DISTINCT public_id) FROM orders) = 203, 'every order has a public ID of its own';
    ASSERT (SELECT count(*) FROM orders WHERE customer = 'customer ' || legacy_id) = 200, 'old keys are kept';
    ASSERT (SELECT count(*) FROM orders WHERE legacy_id IS NULL) = 2, 'new orders have no old key';
    ASSERT (SELECT bool_and(abs(extract(epoch FROM firnid.id_time(id) - created_at)) < 0.001)
            FROM orders WHERE legacy_id IS NOT NULL), 'old keys tell the time of their rows';
    ASSERT (SELECT bool_and(id >> 12 & 1023 = 0) FROM orders WHERE legacy_id IS NULL),
        'each run made its key under the first machine ID, which the run before it gave back';
END
$$;
