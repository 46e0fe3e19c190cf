package io.firnid.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.testkit.TestDatabase;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.NaturalId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OtherKeysTest {
    @Entity(name = "Reading")
    static class Reading {
        @Id
        @UuidV7Id
        UUID id;

        int place;
    }

    @Entity(name = "Message")
    static class Message {
        @Id
        @UlidId
        UUID id;

        int place;
    }

    @Entity(name = "Link")
    static class Link {
        @Id
        @GeneratedShortKey(space = "links")
        String code;
    }

    @Entity(name = "Coupon")
    static class Coupon {
        @Id
        @SnowflakeId
        Long id;

        @NaturalId
        @GeneratedShortKey(length = 5)
        String code;

        String note;
    }

    @Entity(name = "Wrong")
    static class Wrong {
        @Id
        @UlidId
        String id;
    }

    private final TestDatabase database = TestDatabase.create();

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void wideKeysAreStoredAsUuidsThatPostgresSortsInTheOrderMadeAndNeedNoLease() {
        try (SessionFactory factory = Fixture.start(Fixture.byUrl(database), Reading.class, Message.class)) {
            factory.inTransaction(session -> IntStream.range(0, 300).forEach(place -> {
                Reading reading = new Reading();
                Message message = new Message();
                reading.place = place;
                message.place = place;
                session.persist(reading);
                session.persist(message);
                assertThat(UuidV7.time(reading.id)).isAfter(Instant.now().minusSeconds(600));
                assertThat(Ulids.time(message.id)).isAfter(Instant.now().minusSeconds(600));
            }));
        }
        for (String table : List.of("reading", "message")) {
            assertThat(database.rows("SELECT pg_typeof(id), place FROM " + table + " ORDER BY id"))
                    .isEqualTo(IntStream.range(0, 300)
                            .mapToObj(place -> "uuid|" + place)
                            .toList());
        }
        assertThat(database.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'firnid'"))
                .isZero();
    }

    @Test
    void aShortKeyIsAnIdentifierThatStaysReservedAfterARollbackOnAPoolOfOne() {
        try (SessionFactory factory =
                Fixture.start(Fixture.byUrl(database, "hibernate.connection.pool_size", "1"), Link.class)) {
            Link link = new Link();
            factory.inSession(session -> {
                session.beginTransaction();
                session.persist(link);
                session.flush();
                session.getTransaction().rollback();
            });
            assertThat(database.rows("SELECT key FROM firnid.short_keys WHERE space = 'links'"))
                    .contains(link.code);
            assertThat(Fixture.persist(factory, new Link()).code)
                    .hasSize(7)
                    .isEqualTo(database.text("SELECT code FROM link"));
        }
    }

    @Test
    void aShortKeyAttributeIsThereAtOnceAndNeverChanges() {
        try (SessionFactory factory = Fixture.start(Fixture.byUrl(database), Coupon.class)) {
            Coupon coupon = new Coupon();
            String code = factory.fromTransaction(session -> {
                session.persist(coupon);
                coupon.note = "changed before the flush";
                return coupon.code;
            });
            coupon.code = null;
            factory.inTransaction(session -> session.merge(coupon));
            assertThat(code).hasSize(5).isEqualTo(database.text("SELECT code FROM coupon"));

            factory.inStatelessTransaction(session -> session.insert(new Coupon()));
            String merged = factory.fromTransaction(session -> session.merge(new Coupon()).code);
            assertThat(merged).hasSize(5);
            assertThat(database.number("SELECT count(DISTINCT code) FROM coupon"))
                    .isEqualTo(3);
        }
    }

    @Test
    void aKeyOfTheWrongTypeStopsTheStart() {
        assertThatThrownBy(() -> Fixture.start(Fixture.byUrl(database), Wrong.class))
                .hasStackTraceContaining("which @UlidId cannot fill. Make it a UUID.");
    }
}
