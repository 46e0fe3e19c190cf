package com.example.notes;

import io.firnid.spring.PublicIdRepository;
import org.springframework.data.jpa.repository.JpaRepository;

interface Notes extends JpaRepository<Note, Long>, PublicIdRepository<Note> {}
