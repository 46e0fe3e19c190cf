package com.example.notes;

import io.firnid.spring.PublicIdRepository;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Shelves extends JpaRepository<Shelf, Long>, PublicIdRepository<Shelf> {}
