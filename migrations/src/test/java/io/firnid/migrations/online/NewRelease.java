package io.firnid.migrations.online;

import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.SessionFactory;

/** The mapping of the new key. */
final class NewRelease {
    private NewRelease() {}

    @Entity(name = "Customer")
    @Table(name = "customers")
    static class Customer {
        @Id
        @SnowflakeId
        @Column(name = "snowflake_id")
        Long id;

        @GeneratedPublicId
        @Column(name = "public_id")
        UUID publicId;

        String name;
    }

    @Entity(name = "Purchase")
    @Table(name = "purchases")
    static class Purchase {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        @ManyToOne
        @JoinColumn(name = "customer_id_snowflake")
        Customer customer;

        String buyer;
    }

    /** Serves as the old release does, but takes odd purchases to its even ones, so neither waits for the other. */
    static void serve(SessionFactory factory) {
        factory.inTransaction(session -> {
            Customer customer = new Customer();
            customer.name = "new " + UUID.randomUUID();
            session.persist(customer);
            session.persist(sold(new Purchase(), customer));
            session.createQuery(
                            "from Purchase where buyer like 'old%' and mod(id, 2) = 1 order by id desc", Purchase.class)
                    .setMaxResults(1)
                    .getResultList()
                    .forEach(purchase -> sold(purchase, customer));
        });
    }

    private static Purchase sold(Purchase purchase, Customer customer) {
        purchase.customer = customer;
        purchase.buyer = customer.name;
        return purchase;
    }
}
