<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
  <parts/>
  <!-- formatting.py writes the numbers. A citation here gives the names that may precede them. -->
  <citation>
    <layout>
      <text macro="surnames"/>
    </layout>
  </citation>
  <bibliography>
    <layout>
      <text macro="title" display="block"/>
      <choose>
        <if variable="author editor translator" match="any">
          <text macro="people" display="block"/>
        </if>
      </choose>
      <group display="block" delimiter=", ">
        <text macro="venue"/>
        <choose>
          <if type="webpage" variable="issued">
            <date variable="issued" form="numeric" date-parts="year-month"/>
          </if>
          <else>
            <text macro="year"/>
          </else>
        </choose>
        <text variable="note"/>
      </group>
    </layout>
  </bibliography>
</style>
