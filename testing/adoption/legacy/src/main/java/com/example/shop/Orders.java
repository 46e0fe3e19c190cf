package com.example.shop;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

interface Orders extends JpaRepository<Order, Integer> {
    List<Order> findAllByOrderById();
}
