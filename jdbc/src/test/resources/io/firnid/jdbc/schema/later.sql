ALTER TABLE firnid.namespaces ADD added_later integer NOT NULL DEFAULT 7;
