INSERT INTO shelf (id, name) VALUES (1, 'seeded');
INSERT INTO note (id, shelf_id, owner) VALUES (1, 1, 'reader');
