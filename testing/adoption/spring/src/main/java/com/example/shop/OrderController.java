package com.example.shop;

import io.firnid.PublicId;
import io.firnid.spring.KeyAsString;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderController {
    record Receipt(@KeyAsString long key, PublicId id) {}

    private final Orders orders;

    OrderController(Orders orders) {
        this.orders = orders;
    }

    @GetMapping("/orders/{id}")
    ResponseEntity<Receipt> receipt(@PathVariable PublicId id) {
        return ResponseEntity.of(orders.findByPublicId(id).map(order -> new Receipt(order.id, order.publicId)));
    }

    @PostMapping("/receipts/check")
    boolean check(@RequestBody Receipt receipt) {
        return orders.findByPublicId(receipt.id())
                .filter(order -> order.id == receipt.key())
                .isPresent();
    }
}
