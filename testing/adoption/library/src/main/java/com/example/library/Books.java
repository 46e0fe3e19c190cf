package com.example.library;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

interface Books extends JpaRepository<Book, Integer> {
    List<Book> findByAuthorOrderById(Author author);
}
