package com.example.library;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

interface Loans extends JpaRepository<Loan, Integer> {
    List<Loan> findByBookOrderById(Book book);
}
