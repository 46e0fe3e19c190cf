package com.example.shop;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

@Entity
@Table(name = "orders")
class Order {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Integer id;

    String customer;
    Instant createdAt = Instant.now();

    @OneToMany(mappedBy = "order", cascade = CascadeType.ALL)
    List<OrderLine> lines = new ArrayList<>();

    Order() {}

    Order(String customer, String... products) {
        this.customer = customer;
        for (String product : products) {
            lines.add(new OrderLine(this, product));
        }
    }

    @Override
    public String toString() {
        return "Order of " + customer + ": "
                + lines.stream().map(line -> line.product).sorted().toList();
    }
}
