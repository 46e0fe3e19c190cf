CREATE TABLE notes (
    id         serial PRIMARY KEY,
    body       text        NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- The last row was imported late, so the serial keys are not in order of time.
INSERT INTO notes (body, created_at)
VALUES ('Opened the shop', '2019-03-01 09:00Z'),
       ('Moved to a larger one', '2023-08-15 12:30Z'),
       ('Bought a second oven', '2021-01-20 16:45Z');
