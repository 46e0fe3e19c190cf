package io.firnid.migrations.online;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.SessionFactory;

/** The mapping from before the migration. */
final class OldRelease {
    private OldRelease() {}

    @Entity(name = "Customer")
    @Table(name = "customers")
    static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        String name;
    }

    @Entity(name = "Purchase")
    @Table(name = "purchases")
    static class Purchase {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        @ManyToOne
        @JoinColumn(name = "customer_id")
        Customer customer;

        String buyer;
    }

    /** Adds a customer with a purchase, and gives them the latest purchase of the other release too. */
    static void serve(SessionFactory factory) {
        factory.inTransaction(session -> {
            Customer customer = new Customer();
            customer.name = "old " + UUID.randomUUID();
            session.persist(customer);
            session.persist(sold(new Purchase(), customer));
            session.createQuery(
                            "from Purchase where buyer like 'new%' and mod(id, 2) = 0 order by id desc", Purchase.class)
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
