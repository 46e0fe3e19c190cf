package com.example.shop;

import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionTemplate;

/** Places an order for the customer that the first argument names, prints every order, and ends. */
@SpringBootApplication
public class Shop {
    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments).close();
    }

    @Bean
    CommandLineRunner placeAndPrint(Orders orders, TransactionTemplate transaction) {
        return arguments -> {
            orders.save(new Order(arguments[0], "kettle", "mug"));
            transaction.executeWithoutResult(
                    status -> orders.findAllByOrderById().forEach(System.out::println));
        };
    }
}
