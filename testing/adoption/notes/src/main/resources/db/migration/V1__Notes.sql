CREATE TABLE note (
    id        bigint PRIMARY KEY,
    public_id uuid   NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    text      text   NOT NULL
);
